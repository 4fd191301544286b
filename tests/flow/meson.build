subdir('buckets')
subdir('tables')
subdir('walks')
