library_sources += files(
  'columns.c',
  'cycles.c',
  'gadget.c',
  'lifts.c',
  'meet.c',
  'network.c',
  'orders.c',
  'reach.c',
  'reduce.c',
  'rungs.c',
  'thetas.c',
  'walks.c',
)
