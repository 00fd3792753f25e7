test(
  'ctf-decoding',
  executable(
    'test_ctf_decoding',
    'test_decoding.c',
    ctf_test_sources,
    dependencies: [validator_dep, cmocka_dep],
  ),
  suite: 'ctf',
  timeout: 120,
)

make_ctf = executable('make-ctf', 'make_trace.c', 'generator.c', include_directories: validator_include)
