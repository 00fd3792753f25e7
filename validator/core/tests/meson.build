test('core-map', executable('test_map', 'test_map.c', dependencies: [validator_dep, cmocka_dep]))
test('core-sniff', executable('test_sniff', 'test_sniff.c', dependencies: [validator_dep, cmocka_dep]))
