unit_tests += {'flow-buckets': files('test_buckets.c')}
