test(
  'dev',
  executable(
    'test_dev',
    'test_dev.c',
    c_args: '-DTOOLS="@0@"'.format(meson.project_source_root() / 'tools'),
    dependencies: test_support_dep,
  ),
)

test('links', find_program('python3'), args: ['-B', files('test_links.py')])
