validator_sources += files('apitrace_start.c', 'arena.c', 'backlog.c', 'map.c', 'memory.c', 'recoded.c', 'reporter.c', 'sniff.c', 'text.c')
