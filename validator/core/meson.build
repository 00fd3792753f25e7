validator_sources += files('arena.c', 'backlog.c', 'map.c', 'memory.c', 'reporter.c', 'sniff.c', 'text.c')
