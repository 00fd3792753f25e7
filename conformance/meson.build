conformance_include = include_directories('.')

conform_model_deps = [tools_common_dep, text_dep]
conform_model_dep = declare_dependency(
  link_with: static_library(
    'conform-model',
    'model/addition.c',
    'model/declaration.c',
    'model/fields.c',
    'model/pool.c',
    'model/row.c',
    dependencies: conform_model_deps,
  ),
  include_directories: conformance_include,
  dependencies: conform_model_deps,
)

subdir('fuzz')
subdir('matrix')
conform_provider_dep = declare_dependency()
if has_live_tracing
  subdir('provider')
endif

conform_case_sources = files(
  'cases/arguments.c',
  'cases/boundaries/bits.c',
  'cases/boundaries/forbidden.c',
  'cases/boundaries/large.c',
  'cases/boundaries/malformed.c',
  'cases/boundaries/ordinary.c',
  'cases/boundaries/references.c',
  'cases/boundaries/sizes.c',
  'cases/boundaries/slots.c',
  'cases/catalog.c',
  'cases/damage.c',
  'cases/limits.c',
  'cases/mixture.c',
  'cases/places.c',
  'cases/providers.c',
  'cases/random.c',
  'cases/records.c',
  'cases/samples.c',
  'cases/scenario.c',
  'cases/shrink.c',
  'cases/skips.c',
  'cases/state/combinations.c',
  'cases/state/many_providers.c',
  'cases/state/redefinitions.c',
  'cases/state/related.c',
  'cases/state/second_traces.c',
  'cases/state/sequences.c',
  'cases/state/survival.c',
  'cases/state/twins.c',
  'cases/state/unusual.c',
  'cases/state/wrapping.c',
  'cases/tables.c',
)

fxtconform_exe = executable(
  'fxtconform',
  conform_case_sources,
  'runner/causes/causes.c',
  'runner/causes/traits.c',
  'runner/causes/triggers.c',
  'runner/child.c',
  'runner/command_lines.c',
  'runner/export.c',
  'runner/files.c',
  'runner/grading/attempt.c',
  'runner/grading/compare.c',
  'runner/grading/crash.c',
  'runner/grading/grade.c',
  'runner/grading/meaning.c',
  'runner/grading/mismatch.c',
  'runner/grading/show.c',
  'runner/grading/symptom.c',
  'runner/grading/traces.c',
  'runner/jobs.c',
  'runner/known.c',
  'runner/main.c',
  'runner/reports/json.c',
  'runner/reports/junit.c',
  'runner/reports/text.c',
  'runner/settings.c',
  'runner/suite.c',
  'runner/trace_files.c',
  dependencies: [conform_fuzz_dep, conform_model_dep, conform_provider_dep, matrix_dep, dependency('threads')],
  install: true,
)

subdir('adapters/fxtlint')
if json_dep.found()
  subdir('planted')
endif
if cmocka_dep.found() and json_dep.found()
  subdir('adapters/example/tests')
  subdir('matrix/tests')
  subdir('tests')
  subdir('fuzz/tests')
  if has_live_tracing
    subdir('provider/tests')
  endif
endif
