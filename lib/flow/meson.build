library_sources += files('refusal.c')

subdir('buckets')
subdir('tables')
subdir('walks')
