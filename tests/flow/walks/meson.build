foreach name : ['bounds', 'engine', 'sums']
  unit_tests += {'flow-walks-' + name: files('test_' + name + '.c', 'specimen.c')}
endforeach
