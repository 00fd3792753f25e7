validator_sources += files('layout.c')
