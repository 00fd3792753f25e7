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

test(
  'ctf-ctf2',
  executable('test_ctf2', 'test_ctf2.c', ctf_test_sources, dependencies: [validator_dep, cmocka_dep]),
  suite: 'ctf',
  timeout: 120,
)

make_ctf = executable('make-ctf', 'make_trace.c', 'generator.c', 'generator_ctf2.c', include_directories: validator_include)
