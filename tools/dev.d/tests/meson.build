test(
  'dev',
  executable(
    'test_dev',
    'test_dev.c',
    c_args: '-DTOOLS="@0@"'.format(meson.project_source_root() / 'tools'),
    dependencies: test_support_dep,
  ),
)
