library_sources += files('buckets.c', 'cells.c', 'eliminate.c', 'layers.c', 'schedule.c')
