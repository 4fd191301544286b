library_sources += files('buckets.c', 'cells.c', 'eliminate.c', 'schedule.c', 'turns.c')
