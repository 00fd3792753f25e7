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
