library_sources += files(
  'batch.c',
  'calls.c',
  'colorings.c',
  'memo.c',
  'method.c',
  'order.c',
  'palette.c',
  'paper_depth.c',
  'pilot.c',
  'plan.c',
  'two_state.c',
  'walk.c',
)
