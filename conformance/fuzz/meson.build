conform_fuzz_sources = files(
  'campaign.c',
  'command.c',
  'inputs/composer.c',
  'inputs/feature.c',
  'inputs/generate.c',
  'inputs/long.c',
  'inputs/script.c',
  'inputs/short.c',
  'inputs/spoil.c',
  'inputs/values.c',
  'judge.c',
  'ledger.c',
  'long_lived.c',
  'report.c',
  'shrink.c',
  'store.c',
  'triage.c',
  'trial.c',
)
conform_mutator_sources = files(
  '../../fuzz/mutator/fields.c',
  '../../fuzz/mutator/mutator.c',
  '../../fuzz/mutator/records.c',
  '../../golden/writer/tests/draw.c',
)
conform_fuzz_dep = declare_dependency(
  sources: [conform_fuzz_sources, conform_mutator_sources],
  include_directories: include_directories('../../fuzz'),
)
