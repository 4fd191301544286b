# The graph generators serve the benchmark too, so they do without cmocka.
graphs_dep = declare_dependency(
  link_with: static_library(
    'graphs',
    files(
      'support/graph_changes.c',
      'support/graph_families.c',
      'support/graph_random.c',
      'support/graph_restrictions.c',
      'support/graphs.c',
    ),
    dependencies: internal_dep,
    build_by_default: false,
  ),
  include_directories: include_directories('.'),
  dependencies: internal_dep,
)

cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if not cmocka.found()
  subdir_done()
endif

test_env = {'FOURCOLOR_SHARED': meson.project_source_root() / '..' / 'shared'}
test_dep = declare_dependency(
  link_with: static_library(
    'test-support',
    files(
      'support/brute_force.c',
      'support/heap.c',
      'support/reference.c',
      'support/small_case.c',
      'support/support.c',
    ),
    dependencies: [internal_dep, cmocka],
  ),
  include_directories: include_directories('.'),
  dependencies: [graphs_dep, cmocka],
)

# Each folder adds its programs: name to sources.
unit_tests = {}
foreach room : ['core', 'exact', 'buckets', 'flow', 'decay', 'read', 'cli', 'fuzz']
  subdir(room)
endforeach

foreach name, sources : unit_tests
  test(name, executable(name, sources, dependencies: test_dep), env: test_env, timeout: 300)
endforeach
