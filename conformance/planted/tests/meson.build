planted_python = find_program('python3', required: false)
if planted_python.found()
  test(
    'conform-planted',
    executable(
      'test_planted',
      'test_planted.c',
      c_args: [
        '-DFXTCONFORM="@0@"'.format(fxtconform_exe.full_path()),
        '-DPYTHON="@0@"'.format(planted_python.full_path()),
        '-DADAPTERS="@0@"'.format(meson.current_build_dir() / '..'),
        '-DCOUNT="@0@"'.format(meson.current_source_dir() / '../count.py'),
      ],
      dependencies: test_support_dep,
    ),
    depends: [fxtconform_exe, plain_reader_exe, plain_writer_exe],
  )
endif
