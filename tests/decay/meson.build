foreach name : ['centered', 'contraction', 'enclosure', 'memo', 'paper', 'runs', 'slides', 'splits']
  unit_tests += {'decay-' + name: files(name + '.c', 'solve.c')}
endforeach
