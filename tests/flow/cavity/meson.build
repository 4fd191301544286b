foreach name : ['couplings', 'engine', 'marginals', 'sums']
  unit_tests += {'flow-cavity-' + name: files('test_' + name + '.c', 'specimen.c')}
endforeach
