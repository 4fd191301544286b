library_sources += files(
  'components.c',
  'factor.c',
  'graph.c',
  'instance.c',
  'names.c',
  'normalize.c',
)
