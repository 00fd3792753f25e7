provider_sources = files(
  'buffer.c',
  'image.c',
  'plan.c',
  'recover.c',
  'rules.c',
  'sieve.c',
  'snapshot.c',
  'transcript.c',
  'walk.c',
)
