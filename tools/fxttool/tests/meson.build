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

foreach name : ['cut', 'cut_model', 'stats', 'streams']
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
    '../convert/flatten.c',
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
