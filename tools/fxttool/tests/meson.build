test(
  'fxttool',
  executable(
    'test_fxttool',
    'test_fxttool.c',
    c_args: [stored_trace_args, '-DFXTTOOL="@0@"'.format(fxttool.full_path())],
    dependencies: test_support_dep,
  ),
  depends: fxttool,
)

foreach name : ['cut', 'cut_model', 'diff', 'durations', 'stats', 'streams']
  test(
    'fxttool-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: [
        stored_trace_args,
        '-DFXTTOOL="@0@"'.format(fxttool.full_path()),
        '-DHAS_ZSTD=@0@'.format(zstd_dep.found().to_int()),
      ],
      dependencies: [test_support_dep, fxt_test_support_dep, fxtwriter_dep],
    ),
    depends: fxttool,
    env: ['MALLOC_PERTURB_=0'],
    timeout: 120,
  )
endforeach

foreach name : ['chrome', 'formats', 'merge', 'reduce']
  test(
    'fxttool-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: [
        stored_trace_args,
        '-DFXTTOOL="@0@"'.format(fxttool.full_path()),
        '-DFXTLINT="@0@"'.format(fxtlint_exe.full_path()),
      ],
      dependencies: [test_support_dep, json_dep, text_dep],
    ),
    depends: [fxttool, fxtlint_exe],
    env: ['MALLOC_PERTURB_=0'],
    timeout: 120,
  )
endforeach

foreach topic : ['recover', 'recover_stored']
  program = executable(
    'test_' + topic,
    'test_@0@.c'.format(topic),
    c_args: [stored_trace_args, '-DFXTTOOL="@0@"'.format(fxttool.full_path())],
    dependencies: [test_support_dep, fxt_test_support_dep, json_dep, zlib_dep],
  )
  test('fxttool-' + topic, program, depends: fxttool, env: ['MALLOC_PERTURB_=0'], timeout: 300)
endforeach

test(
  'fxttool-flatten',
  executable(
    'test_flatten',
    'test_flatten.c',
    dependencies: [test_support_dep, tools_common_dep, text_dep, fxtwriter_dep, json_dep],
  ),
)

if zlib_dep.found() and zstd_dep.found() and snappy_dep.found() and brotli_dep.found()
  test(
    'fxttool-convert-apitrace',
    executable(
      'test_convert_apitrace',
      'test_convert_apitrace.c',
      c_args: [
        stored_trace_args,
        '-DFXTTOOL="@0@"'.format(fxttool.full_path()),
        '-DFXTLINT="@0@"'.format(fxtlint_exe.full_path()),
      ],
      dependencies: test_support_dep,
    ),
    depends: [fxttool, fxtlint_exe],
    env: ['MALLOC_PERTURB_=0'],
    timeout: 300,
  )
endif

if has_live_tracing
  controller_example_source = custom_target(
    input: meson.project_source_root() / 'docs/controller.md',
    output: 'controller_example.c',
    command: [find_program('sed'), '-n', '/^```c$/,/^```$/{/^```/!p;}', '@INPUT@'],
    capture: true,
  )
  record_programs = {
    'EXAMPLE': executable('controller-example', controller_example_source, dependencies: fxtmanager_dep),
    'FXTLINT': fxtlint_exe,
    'FXTTOOL': fxttool,
    'RECORDED': executable('recorded', 'recorded.c', dependencies: fxttrace_dep),
  }
  record_args = stored_trace_args + ['-DIS_SANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int())]
  record_depends = []
  foreach name, program : record_programs
    record_args += '-D@0@="@1@"'.format(name, program.full_path())
    record_depends += program
  endforeach
  test(
    'fxttool-record',
    executable('test_record', 'test_record.c', c_args: record_args, dependencies: [test_support_dep, json_dep]),
    depends: record_depends,
    timeout: 300,
  )
endif

test(
  'fxttool-images',
  executable(
    'test_images',
    'test_images.c',
    c_args: [
      stored_trace_args,
      '-DFXTLINT="@0@"'.format(fxtlint_exe.full_path()),
      '-DFXTTOOL="@0@"'.format(fxttool.full_path()),
    ],
    dependencies: [test_support_dep, validator_dep],
  ),
  depends: [fxtlint_exe, fxttool],
  timeout: 120,
)

foreach group : ['Conversion', 'Version2', 'Samples', 'Babeltrace']
  test(
    'ctf-' + group.to_lower(),
    find_program('python3'),
    args: ['-B', files('test_ctf.py'), fxtlint_exe, fxttool, make_ctf, group],
    env: ['MALLOC_PERTURB_=0'],
    suite: 'ctf',
    timeout: 300,
  )
endforeach
