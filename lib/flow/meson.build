library_sources += files(
  'host.c',
  'terms.c',
)
subdir('walks')
