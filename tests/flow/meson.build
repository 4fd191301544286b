subdir('tables')
subdir('walks')
