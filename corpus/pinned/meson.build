make_pinned = executable(
  'make-pinned',
  'harms.c',
  'make_pinned.c',
  'passes.c',
  'splices.c',
  link_with: libfuzz_harness,
  dependencies: fuzz_base_dep,
  build_by_default: fuzz_engine.length() == 0,
)

if cmocka_dep.found() and fuzz_engine.length() == 0
  test('corpus-pinned', find_program('pin.sh'), args: [make_pinned, '--check'])
endif
