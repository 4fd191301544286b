unit_tests += {'flow-tables-runs': files('runs.c')}
