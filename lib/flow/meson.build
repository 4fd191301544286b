library_sources += files('refusal.c')

subdir('cavity')
subdir('tables')
subdir('walks')
