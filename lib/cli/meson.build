# The library's objects are linked in, so the tool runs from any prefix with no search path.
fourcolor_tool = executable(
  'fourcolor',
  files(
    'answer.c',
    'arguments.c',
    'attempt.c',
    'decimals.c',
    'help.c',
    'job.c',
    'main.c',
    'marginals.c',
    'merge.c',
    'options.c',
    'output.c',
    'request.c',
    'source.c',
    'status.c',
    'stream.c',
    'terminal.c',
    'text.c',
  ),
  objects: libfourcolor.extract_all_objects(recursive: true),
  # For sched_getaffinity and fwrite_unlocked.
  c_args: '-D_GNU_SOURCE',
  include_directories: public_include,
  dependencies: system_deps,
  install: true,
)

install_man(meson.project_source_root() / 'docs' / 'fourcolor.1')
