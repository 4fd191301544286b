foreach name : ['contraction', 'enclosure', 'memo', 'paper', 'runs', 'slides']
  unit_tests += {'decay-' + name: files(name + '.c', 'solve.c')}
endforeach
