test(
  'targets-order',
  executable('test_order', 'test_order.c', dependencies: [validator_dep, cmocka_dep]),
)
