test(
  'targets-order',
  executable('test_order', 'test_order.c', dependencies: fxt_test_support_dep),
)
