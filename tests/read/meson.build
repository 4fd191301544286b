foreach name : ['faults', 'formats', 'instance', 'lists', 'refusals', 'samples']
  unit_tests += {'read-' + name: files(name + '.c', 'reading.c', 'texts.c')}
endforeach

test(
  'read-locale',
  find_program('in-comma-locale'),
  args: executable(
    'read-locale',
    files('locale.c', 'reading.c', 'texts.c'),
    dependencies: test_dep,
  ),
)
