library_sources = []
foreach room : ['support', 'model', 'exact', 'buckets', 'flow', 'decay', 'driver', 'read', 'api']
  subdir(room)
endforeach

version_script = meson.project_source_root() / 'pkgconfig' / 'fourcolor.map'
libfourcolor = library(
  'fourcolor',
  library_sources,
  c_args: '-DFC_VERSION="@0@"'.format(meson.project_version()),
  include_directories: [public_include, private_include],
  dependencies: system_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--version-script=' + version_script,
  link_depends: version_script,
  version: meson.project_version(),
  install: true,
)

fourcolor_dep = declare_dependency(link_with: libfourcolor, include_directories: public_include)
meson.override_dependency('fourcolor', fourcolor_dep)

# The library's own objects, hidden names included, for the tests and benchmarks.
internal_dep = declare_dependency(
  link_with: static_library(
    'fourcolor-internal',
    objects: libfourcolor.extract_all_objects(recursive: true),
    build_by_default: false,
  ),
  include_directories: [public_include, private_include],
  dependencies: system_deps,
)

subdir('cli')
