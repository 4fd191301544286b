executable('generate', 'generate.c', dependencies: graphs_dep)
