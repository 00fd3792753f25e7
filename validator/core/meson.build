validator_sources += files('backlog.c', 'map.c', 'memory.c', 'reporter.c', 'sniff.c', 'text.c')
