readings = static_library('readings', 'reading.c', 'texts.c', dependencies: test_dep)
foreach name : ['faults', 'formats', 'instance', 'large', 'lists', 'refusals', 'samples']
  program = executable('read-' + name, name + '.c', link_with: readings, dependencies: test_dep)
  test('read-' + name, program, env: test_env, timeout: 300)
endforeach

test(
  'read-locale',
  find_program('in-comma-locale'),
  args: executable('read-locale', 'locale.c', link_with: readings, dependencies: test_dep),
)
