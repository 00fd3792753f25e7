validator_sources += files('layout.c', 'ticks.c')
