project('count', 'c', default_options: ['buildtype=release'])

# An installed copy if there is one, or else the sources in subprojects/fourcolor.
fourcolor = dependency('fourcolor', version: '>=1.0')

executable('count', '../count.c', dependencies: fourcolor)
