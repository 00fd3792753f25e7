# The writer and the live tracer hold some of these too, so that neither needs the parser.
encoder_sources = files('encoder.c', 'encoder_arguments.c', 'kinds.c')
layout_sources = files('layout.c')
validator_sources += encoder_sources + layout_sources + files('ticks.c')
