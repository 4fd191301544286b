unit_tests += {'natural': files('natural.c')}
