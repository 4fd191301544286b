foreach name : ['enclosure']
  unit_tests += {'decay-' + name: files(name + '.c', 'solve.c')}
endforeach
