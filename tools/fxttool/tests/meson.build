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
