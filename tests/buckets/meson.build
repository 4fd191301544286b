unit_tests += {'buckets-bounds': files('bounds.c')}
