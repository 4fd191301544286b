library_sources += files(
  'bethe.c',
  'cavity.c',
  'couplings.c',
  'field.c',
  'forecast.c',
  'lassos.c',
  'marginal.c',
  'patch.c',
  'table.c',
  'targets.c',
)
