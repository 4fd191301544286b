library_sources += files(
  'instance.c',
  'merger.c',
  'options.c',
  'result.c',
  'solve.c',
)
