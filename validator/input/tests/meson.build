if zlib_dep.found() and zstd_dep.found()
  foreach name, source : {'input': 'test_input', 'input-members': 'test_members'}
    test(
      name,
      executable(
        source,
        source + '.c',
        dependencies: [validator_dep, cmocka_dep, zlib_dep, zstd_dep],
      ),
      suite: 'input',
    )
  endforeach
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
