unit_tests += {'natural': files('natural.c')}
foreach name : ['agreement', 'families', 'faults', 'resources', 'small', 'steps']
  unit_tests += {'exact-' + name: files(name + '.c')}
endforeach
