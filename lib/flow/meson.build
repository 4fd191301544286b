library_sources += files('layers.c', 'refusal.c')

subdir('buckets')
subdir('cavity')
subdir('tables')
subdir('walks')
