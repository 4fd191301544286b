library_sources += files(
  'instance.c',
  'options.c',
)
