# The writer and the live tracer hold these too, so that neither needs the parser.
encoder_sources = files('encoder.c', 'encoder_arguments.c', 'kinds.c')
validator_sources += encoder_sources + files('layout.c', 'ticks.c')
