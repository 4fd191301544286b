foreach name : ['graphs', 'lists', 'shards', 'calls']
  test(
    'corpus-' + name,
    executable('replay-' + name, name + '.c', 'replay.c', dependencies: test_dep),
    args: meson.current_source_dir() / 'corpus' / name,
  )
  if get_option('libfuzzer')
    executable('fuzz-' + name, name + '.c', dependencies: test_dep, link_args: '-fsanitize=fuzzer')
  endif
endforeach
