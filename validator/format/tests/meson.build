test(
  'format-kinds',
  executable('test_kinds', 'test_kinds.c', dependencies: [validator_dep, cmocka_dep]),
  suite: 'parser',
)
