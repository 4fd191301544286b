library_sources += files(
  'decimal.c',
  'interval.c',
  'jobs.c',
  'memory.c',
  'message.c',
  'natural.c',
  'natural_product.c',
  'run.c',
)
