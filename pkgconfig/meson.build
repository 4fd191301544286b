import('pkgconfig').generate(
  libfourcolor,
  name: 'fourcolor',
  description: 'Certified counts of graph colourings, independent sets and matchings',
)
