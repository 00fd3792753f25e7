validator_sources += files('memory.c')
