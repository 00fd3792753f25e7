matrix_dep = declare_dependency(
  link_with: static_library(
    'matrix',
    'matrix.c',
    'page.c',
    'results.c',
    'style.c',
    'table.c',
    dependencies: [tools_common_dep, text_dep],
  ),
)
