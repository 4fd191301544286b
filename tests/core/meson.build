unit_tests += {
  'deepen': files('test_deepen.c'),
  'normalize': files('test_normalize.c'),
  'stored-shards': files('test_stored_shards.c'),
}

scenarios = declare_dependency(
  link_with: static_library('scenarios', 'scenario.c', dependencies: test_dep),
)
foreach name : ['interval', 'driver', 'differential', 'memory', 'stopping', 'threads', 'shards']
  program = executable(
    name,
    'test_@0@.c'.format(name),
    dependencies: [scenarios, test_dep],
    link_args: name == 'memory' ? ['-Wl,--wrap=pthread_create'] : [],
  )
  test(name, program, env: test_env, timeout: 300)
endforeach
