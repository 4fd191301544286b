unit_tests += {'tool-decimals': files('decimals.c', '../../lib/cli/decimals.c')}

# Debian's networkx belongs to the system's Python, whichever other one comes first in the path.
python = find_program('/usr/bin/python3', 'python3')
foreach name : ['answers', 'peers', 'shards', 'stopping', 'streams', 'usage']
  test(
    'tool-' + name,
    python,
    args: ['-B', files('test_' + name + '.py')],
    env: {'FOURCOLOR_TOOL': fourcolor_tool.full_path()},
    depends: fourcolor_tool,
    timeout: 300,
  )
endforeach
