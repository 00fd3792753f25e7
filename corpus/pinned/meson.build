make_pinned = executable(
  'make-pinned',
  'harms.c',
  'make_pinned.c',
  'passes.c',
  'seeded/evidence.c',
  'seeded/faults.c',
  'seeded/long.c',
  'seeded/maker.c',
  'seeded/mistakes.c',
  'seeded/parts.c',
  'seeded/pieces.c',
  'seeded/records.c',
  'seeded/session.c',
  'seeded/timelines.c',
  'seeded/writer.c',
  'splices.c',
  '../../golden/writer/tests/draw.c',
  link_with: libfuzz_harness,
  dependencies: fuzz_base_dep,
  build_by_default: fuzz_engine.length() == 0,
)

if cmocka_dep.found() and fuzz_engine.length() == 0
  # Without libbrotli, data of an unknown kind gets one more hint.
  if brotli_dep.found()
    test('corpus-pinned', find_program('pin.sh'), args: [make_pinned, '--check'])
  endif
  foreach part : ['damage', 'evidence', 'far', 'huge', 'long', 'mistakes', 'starts', 'timelines', 'writer']
    test('corpus-seeded-' + part, find_program('pin.sh'), args: [make_pinned, '--check', part], timeout: 300)
  endforeach
endif
