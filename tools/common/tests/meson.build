# For the tests of every program: #include "support/run.h" and the like.
test_support_dep = declare_dependency(
  link_with: static_library(
    'test-support',
    'support/files.c',
    json_dep.found() ? 'support/json_pointer.c' : [],
    'support/run.c',
    'support/text.c',
    c_args: '-D_XOPEN_SOURCE=700',
    dependencies: [cmocka_dep, json_dep],
  ),
  include_directories: [include_directories('.'), validator_include],
  dependencies: cmocka_dep,
)

probe_exe = executable('probe', 'probe.c', dependencies: tools_common_dep)
probe_named_exe = executable('probe-named', 'probe.c', 'without_unnamed.c', dependencies: tools_common_dep)
foreach name : ['emitter', 'escape', 'globs', 'options', 'output']
  test(
    'common-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: [
        '-DPROBE="@0@"'.format(probe_exe.full_path()),
        '-DPROBE_NAMED="@0@"'.format(probe_named_exe.full_path()),
      ],
      dependencies: [tools_common_dep, test_support_dep],
    ),
    depends: [probe_exe, probe_named_exe],
  )
endforeach
