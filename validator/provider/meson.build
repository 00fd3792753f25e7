provider_sources = files('buffer.c', 'plan.c', 'rules.c', 'sieve.c', 'transcript.c', 'walk.c')
