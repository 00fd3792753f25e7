test(
  'format-kinds',
  executable('test_kinds', 'test_kinds.c', dependencies: [validator_dep, cmocka_dep]),
  suite: 'parser',
)
test(
  'format-ticks',
  executable('test_ticks', 'test_ticks.c', dependencies: [validator_dep, cmocka_dep]),
  suite: 'parser',
)
