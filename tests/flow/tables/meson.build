unit_tests += {'flow-tables-runs': files('runs.c')}
unit_tests += {'flow-tables-likeness': files('likeness.c')}
foreach name : ['bounds', 'formulas', 'survey']
  unit_tests += {'flow-tables-' + name: files(name + '.c', 'cases.c')}
endforeach
