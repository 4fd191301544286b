library_sources += files(
  'interval.c',
  'jobs.c',
  'memory.c',
  'message.c',
  'run.c',
)
