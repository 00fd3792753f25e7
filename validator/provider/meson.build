# These need no input, and the manager's library holds them too.
buffer_sources = files('buffer.c', 'live.c', 'plan.c', 'rules.c', 'scan.c', 'transcript.c', 'walk.c')
provider_sources = buffer_sources + files('image.c', 'recover.c', 'snapshot.c')
