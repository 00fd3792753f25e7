# For the tests of every program: #include "support/run.h" and "support/files.h".
test_support_dep = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/files.c',
    'support/run.c',
    c_args: '-D_XOPEN_SOURCE=700',
    dependencies: cmocka_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: cmocka_dep,
)

probe_exe = executable('probe', 'probe.c', dependencies: tools_common_dep)
foreach name : ['escape', 'options', 'output']
  test(
    'common-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: '-DPROBE="@0@"'.format(probe_exe.full_path()),
      dependencies: [tools_common_dep, test_support_dep],
    ),
    depends: probe_exe,
  )
endforeach
