if zlib_dep.found() and zstd_dep.found()
  test(
    'input',
    executable(
      'test_input',
      'test_input.c',
      dependencies: [validator_dep, cmocka_dep, zlib_dep, zstd_dep],
    ),
    suite: 'input',
  )
endif

test(
  'input-refusals',
  executable(
    'test_input_refusals',
    'test_input_refusals.c',
    input_sources,
    include_directories: [fxtlint_include, validator_include],
    dependencies: [cmocka_dep, dependency('threads')],
  ),
  suite: 'input',
)
