library_sources += files(
  'components.c',
  'factor.c',
  'graph.c',
  'instance.c',
  'layers.c',
  'names.c',
  'normalize.c',
)
