unit_tests += {'natural': files('natural.c')}
foreach name : ['agreement', 'families', 'faults', 'small', 'steps']
  unit_tests += {'exact-' + name: files(name + '.c')}
endforeach
