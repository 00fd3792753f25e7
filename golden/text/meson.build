# Printing needs only libc. Parsing needs json-c, and FXT_TEXT_PARSES tells whether it is there.
text_sources = files(
  'buffer.c',
  'dump.c',
  'keys.c',
  'people.c',
  'print.c',
  'print_value.c',
)
if json_dep.found()
  text_sources += files(
    'encode.c',
    'encode_raw.c',
    'encode_resolved.c',
    'parse.c',
    'parse_bytes.c',
    'parse_keys.c',
    'parse_number.c',
    'problem.c',
    'strict_json.c',
  )
endif

text_dep = declare_dependency(
  link_with: static_library(
    'fxttext',
    text_sources,
    dependencies: [encoder_dep, validator_dep, json_dep],
  ),
  dependencies: [encoder_dep, validator_dep],
  compile_args: '-DFXT_TEXT_PARSES=@0@'.format(json_dep.found().to_int()),
)

make_schema = executable('make-schema', 'make_schema.c', dependencies: text_dep)
install_data('schema.json', rename: 'text-form.schema.json')
