test(
  'apitrace-limits',
  executable('test_limits', 'test_limits.c', dependencies: [validator_dep, cmocka_dep]),
  suite: 'parser',
)

brotli_encoder_dep = dependency('libbrotlienc', required: false)
if snappy_dep.found() and brotli_dep.found() and brotli_encoder_dep.found()
  test(
    'apitrace-containers',
    executable(
      'test_containers',
      'test_containers.c',
      dependencies: [validator_dep, cmocka_dep, snappy_dep, brotli_encoder_dep],
    ),
    env: ['MALLOC_PERTURB_=0'],
    suite: 'input',
  )
endif
