generator_folder = '../../validator/fxt/tests'
damage_deps = [text_dep, tools_common_dep]
damage_include = include_directories(generator_folder)
libdamage = static_library(
  'damage',
  'damaged.c',
  'foreign.c',
  'group.c',
  'harm.c',
  'oracle.c',
  'packed.c',
  'source.c',
  'trial.c',
  'truth.c',
  workload_source,
  generator_folder / 'support/encode.c',
  generator_folder / 'support/generator.c',
  generator_folder / 'support/records.c',
  generator_folder / 'support/specimens.c',
  generator_folder / 'support/trace.c',
  # A fuzzing engine has nothing to learn from the branches of the judge.
  c_args: [
    get_option('fuzz_engine') == '' ? [] : cc.get_supported_arguments('-fno-sanitize=fuzzer-no-link'),
    '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  ],
  dependencies: damage_deps,
  include_directories: damage_include,
)
damage_dep = declare_dependency(
  link_with: libdamage,
  dependencies: damage_deps,
  include_directories: damage_include,
)

damage_exe = executable(
  'damage',
  'main.c',
  'report.c',
  dependencies: damage_dep,
)

subdir('ctf')

if cmocka_dep.found()
  subdir('tests')
endif
