subdir('buckets')
subdir('cavity')
subdir('tables')
subdir('walks')
