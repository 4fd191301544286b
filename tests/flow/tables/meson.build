unit_tests += {'flow-tables-runs': files('runs.c')}
foreach name : ['bounds', 'formulas']
  unit_tests += {'flow-tables-' + name: files(name + '.c', 'cases.c')}
endforeach
