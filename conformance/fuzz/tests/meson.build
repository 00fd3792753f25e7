test(
  'conform-fuzz',
  executable(
    'test_fuzz',
    'test_fuzz.c',
    c_args: [
      conform_test_args,
      '-DPLAIN_READER="@0@"'.format(plain_reader_exe.full_path()),
      '-DPLAIN_WRITER="@0@"'.format(plain_writer_exe.full_path()),
    ],
    dependencies: [test_support_dep, json_dep],
  ),
  depends: [conform_test_depends, plain_reader_exe, plain_writer_exe],
  env: conform_test_env,
  suite: 'conformance',
  timeout: 300,
)
