subdir('cavity')
subdir('tables')
subdir('walks')
