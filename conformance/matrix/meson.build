matrix_dep = declare_dependency(
  link_with: static_library(
    'matrix',
    'matrix.c',
    'page.c',
    'results.c',
    'style.c',
    'table.c',
    include_directories: validator_include,
    dependencies: [tools_common_dep, json_dep],
  ),
)
