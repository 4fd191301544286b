subdir('walks')
