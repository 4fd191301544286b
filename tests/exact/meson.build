unit_tests += {'natural': files('natural.c')}
foreach name : ['small']
  unit_tests += {'exact-' + name: files(name + '.c')}
endforeach
