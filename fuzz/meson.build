fs = import('fs')
fuzz_engine = get_option('fuzz_engine').split()
# An engine's runtime is C++, and OSS-Fuzz names the standard library for it in CXXFLAGS.
fuzz_link_language = fuzz_engine.length() > 0 and add_languages('cpp', native: false) ? 'cpp' : 'c'
fuzz_base_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: text_dep,
)

# An engine has nothing to learn from the branches and comparisons of the harness or the mutator.
unobserved = fuzz_engine.length() == 0 ? [] : cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link')

writer_tests = '../golden/writer/tests'
harness_sources = files(
  'harness/ambiguity.c',
  'harness/checking.c',
  'harness/harness.c',
  'harness/inputs.c',
  'harness/linting.c',
  'harness/parser_properties.c',
  'harness/recovering.c',
  'harness/trimming.c',
  writer_tests / 'meaning.c',
)
harness_deps = [fuzz_base_dep]
if json_dep.found()
  harness_sources += files('harness/json_check.c', 'harness/texting.c')
  harness_deps += json_dep
endif
mutator_sources = files(
  'mutator/fields.c',
  'mutator/mutator.c',
  'mutator/records.c',
  writer_tests / 'draw.c',
)
libfuzz_harness = static_library(
  'fuzz-harness',
  harness_sources,
  c_args: unobserved,
  dependencies: harness_deps,
)
libfuzz_mutator = static_library(
  'fuzz-mutator',
  mutator_sources,
  'mutator/for_libfuzzer.c',
  c_args: unobserved,
  dependencies: fuzz_base_dep,
)

subdir('mutator')

libfuzz_ctf = static_library(
  'fuzz-ctf',
  'harness/ctf_properties.c',
  ctf_test_sources,
  c_args: unobserved,
  dependencies: fuzz_base_dep,
)
ctf_dep = declare_dependency(link_with: libfuzz_ctf)

# afl-fuzz loads this itself, so it comes from a build without instrumentation.
shared_module(
  'afl-mutator',
  'mutator/for_afl.c',
  name_prefix: '',
  link_with: [libfuzz_mutator, libfuzz_harness],
  dependencies: fuzz_base_dep,
)

make_dictionary = executable('make-dictionary', 'mutator/make_dictionary.c', dependencies: fuzz_base_dep)

available = {'libc': true, 'json': json_dep.found(), 'zlib,zstd': zlib_dep.found() and zstd_dep.found()}
own_deps = {
  'compressed': [zlib_dep, zstd_dep, snappy_dep],
  'ctf': ctf_dep,
  'ctf2': ctf_dep,
  'damage': damage_dep,
  'report': fxtlint_command_dep,
  'tsdl': ctf_dep,
  'writer': declare_dependency(sources: files(writer_tests / 'calls.c', writer_tests / 'draw.c')),
}
available += {'linux': has_live_tracing}
if has_live_tracing
  managing_dep = declare_dependency(sources: files('harness/managing.c'), dependencies: manager_mock_dep)
  own_deps += {'controller': managing_dep, 'packets': managing_dep}
endif

# Filling each allocation would touch all of the tables that the writer reserves.
untouched = {'MALLOC_PERTURB_': '0'}
fuzzers = []
foreach line : fs.read('targets.txt').strip().split('\n')
  columns = line.split()
  if line.startswith('#') or not available[columns[2]]
    continue
  endif
  name = columns[0]
  mutated = fuzz_engine.length() > 0 and columns[1] == 'trace'
  target = executable(
    'fuzz-' + name,
    'targets' / name + '.c',
    'harness/entry.c',
    fuzz_engine.length() == 0 ? 'harness/replay.c' : [],
    link_with: libfuzz_harness,
    link_whole: mutated ? libfuzz_mutator : [],
    link_args: fuzz_engine,
    link_language: fuzz_link_language,
    dependencies: [fuzz_base_dep, own_deps.get(name, [])],
  )
  fuzzers += target
  if fuzz_engine.length() == 0 and cmocka_dep.found()
    seeds = []
    foreach column : columns
      seeds += column.contains('/') ? column : []
    endforeach
    test(
      'fuzz-' + name,
      target,
      args: seeds,
      env: untouched,
      workdir: meson.project_source_root(),
      suite: 'fuzz',
    )
    # A change to the harness changes the choices, so a regression must not rely on one set.
    test(
      'fuzz-' + name + '-regressions',
      target,
      args: 'fuzz/regressions/*.hex',
      env: untouched + {'FUZZ_VARIANTS': '32'},
      workdir: meson.project_source_root(),
      suite: 'fuzz',
    )
    if 'fuzz/corpus/*.hex' in seeds
      test(
        'fuzz-' + name + '-corpus',
        target,
        args: 'fuzz/corpus/*.hex',
        env: untouched + {'FUZZ_VARIANTS': '8'},
        workdir: meson.project_source_root(),
        suite: 'fuzz',
      )
    endif
  endif
endforeach
alias_target('fuzzers', fuzzers)

if cmocka_dep.found()
  subdir('tests')
endif
