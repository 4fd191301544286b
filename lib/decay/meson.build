library_sources += files(
  'paper_depth.c',
)
