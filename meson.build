project(
  'fourcolor',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'buildtype=release',
    'default_library=both',
  ],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  # The error bounds count each rounding, and results must not depend on the compiler's fusing.
  '-ffp-contract=off',
  cc.get_supported_arguments(
    '-fno-math-errno',
    '-Wconversion',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wformat=2',
    '-Wno-psabi',
  ),
  language: 'c',
)
if not get_option('vector_kernels')
  add_project_arguments('-DFC_PORTABLE_KERNELS', language: 'c')
endif
if get_option('b_sanitize').contains('address')
  add_project_arguments('-DFC_ADDRESS_SANITIZER', language: 'c')
endif

system_deps = [cc.find_library('m', required: false), dependency('threads')]
public_include = include_directories('include')
private_include = include_directories('lib')

install_headers('include/fourcolor.h')
subdir('lib')
subdir('pkgconfig')
subdir('tests')
if not meson.is_subproject()
  subdir('bench')
endif
