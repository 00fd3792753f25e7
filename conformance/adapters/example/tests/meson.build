example_python = find_program('python3', required: false)
if example_python.found()
  test(
    'conform-example',
    executable(
      'test_example',
      'test_example.c',
      c_args: [
        '-DFXTCONFORM="@0@"'.format(fxtconform_exe.full_path()),
        '-DPYTHON="@0@"'.format(example_python.full_path()),
        '-DROOT="@0@"'.format(meson.project_source_root()),
      ],
      dependencies: test_support_dep,
    ),
    depends: fxtconform_exe,
  )
endif
