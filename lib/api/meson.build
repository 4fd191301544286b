library_sources += files(
  'instance.c',
  'merger.c',
  'options.c',
  'reader.c',
  'result.c',
  'solve.c',
)
