# A build without the tests leaves these out, unless they are asked for by name.
foreach program : ['generate', 'measure', 'call']
  executable(program, program + '.c', dependencies: graphs_dep, build_by_default: cmocka.found())
endforeach

# The baseline is built for the processor at hand, as its users would build it.
executable(
  'glauber',
  'glauber.c',
  c_args: cc.get_supported_arguments('-march=native', '-ffp-contract=fast'),
  dependencies: graphs_dep,
  build_by_default: cmocka.found(),
)
