conform_programs = {
  'FXTCONFORM': fxtconform_exe,
  'FXTLINT': fxtlint_exe,
  'READER': reader_adapter_exe,
  'WRITER': writer_adapter_exe,
  'FAULTY_READER': executable('faulty-reader', 'faulty_reader.c', dependencies: conform_model_dep),
  'FAULTY_WRITER': executable('faulty-writer', 'faulty_writer.c', dependencies: conform_model_dep),
}
conform_test_args = [
  '-DFAULTY_READER_JSON="@0@"'.format(meson.current_source_dir() / 'faulty_reader.json'),
  '-DFAULTY_WRITER_JSON="@0@"'.format(meson.current_source_dir() / 'faulty_writer.json'),
]
# Otherwise meson has malloc fill the writer's untouched tables, in each of many processes.
conform_test_env = ['MALLOC_PERTURB_=0']
conform_test_depends = []
foreach macro, program : conform_programs
  conform_test_args += '-D@0@="@1@"'.format(macro, program.full_path())
  conform_test_depends += program
endforeach

foreach name : ['cases', 'causes', 'children', 'faults', 'grading', 'reports', 'traces']
  test(
    'conform-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: conform_test_args,
      dependencies: [test_support_dep, fxtlint_dep, json_dep],
    ),
    depends: conform_test_depends,
    env: conform_test_env,
    suite: 'conformance',
    timeout: 300,
  )
endforeach

test(
  'conform-coverage',
  executable(
    'test_coverage',
    'test_coverage.c',
    objects: fxtconform_exe.extract_objects(conform_case_sources),
    dependencies: [test_support_dep, conform_model_dep],
  ),
  env: conform_test_env,
  suite: 'conformance',
  timeout: 300,
)

# A process for each case is slow under sanitizers, so there one part stands for the whole.
# conform-coverage still builds every case.
conform_parts = {
  'reader': ['*/every-type', 'provider/two*', 'skip/*/11*', 'cut/log', 'faulty/file', '*/rising-*'],
  'writer': ['*/every-type', 'provider/two*', 'second-trace', 'limit/blob', '*/rising', 'unspecified'],
}
foreach side, adapter : {'reader': reader_adapter_exe, 'writer': writer_adapter_exe}
  conform_selection = []
  foreach pattern : get_option('b_sanitize') == 'none' ? [] : conform_parts[side]
    conform_selection += ['--case', pattern]
  endforeach
  test(
    'conform-our-' + side,
    fxtconform_exe,
    args: [side, '--timeout', '100', conform_selection, '--', adapter],
    env: conform_test_env,
    suite: 'conformance',
    timeout: 300,
  )
endforeach
