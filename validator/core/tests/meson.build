test('core-map', executable('test_map', 'test_map.c', dependencies: [validator_dep, cmocka_dep]))
