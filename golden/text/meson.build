text_sources = files(
  'buffer.c',
  'dump.c',
  'encode.c',
  'encode_raw.c',
  'encode_resolved.c',
  'keys.c',
  'parse.c',
  'parse_bytes.c',
  'parse_keys.c',
  'parse_number.c',
  'people.c',
  'print.c',
  'print_value.c',
  'problem.c',
)

text_dep = declare_dependency(
  link_with: static_library(
    'fxttext',
    text_sources,
    dependencies: [encoder_dep, validator_dep],
  ),
  dependencies: [encoder_dep, validator_dep],
)

make_schema = executable('make-schema', 'make_schema.c', dependencies: text_dep)
install_data('schema.json', rename: 'text-form.schema.json')
