test(
  'fuzz-mutator',
  executable(
    'test_mutator',
    'test_mutator.c',
    link_with: [libfuzz_mutator, libfuzz_harness],
    dependencies: [fuzz_base_dep, test_support_dep],
  ),
  workdir: meson.project_source_root(),
  suite: 'fuzz',
)
