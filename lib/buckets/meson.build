library_sources += files('buckets.c', 'cells.c', 'eliminate.c', 'schedule.c', 'trend.c', 'turns.c')
