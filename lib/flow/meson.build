library_sources += files('refusal.c')

subdir('buckets')
subdir('cavity')
subdir('tables')
subdir('walks')
