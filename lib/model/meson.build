library_sources += files(
  'instance.c',
  'names.c',
)
