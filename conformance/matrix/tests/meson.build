test(
  'matrix',
  executable(
    'test_matrix',
    'test_matrix.c',
    c_args: '-DFXTCONFORM="@0@"'.format(fxtconform_exe.full_path()),
    dependencies: test_support_dep,
  ),
  depends: fxtconform_exe,
)
