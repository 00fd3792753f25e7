test(
  'json-parse',
  executable('test_json_parse', 'test_parse.c', dependencies: [validator_dep, cmocka_dep]),
)
