fxtlint_include = include_directories('include')
validator_include = include_directories('.')

validator_sources = []
validator_deps = []
validator_args = []
subdir('core')
subdir('fxt')

libfxtlint = static_library(
  'fxtlint',
  validator_sources,
  c_args: validator_args,
  dependencies: validator_deps,
  include_directories: [fxtlint_include, validator_include],
  gnu_symbol_visibility: 'hidden',
  install: true,
)
install_headers(
  'include/fxtlint/finding.h',
  'include/fxtlint/format.h',
  'include/fxtlint/parser.h',
  'include/fxtlint/record.h',
  'include/fxtlint/recovery.h',
  subdir: 'fxtlint',
)

fxtlint_dep = declare_dependency(link_with: libfxtlint, include_directories: fxtlint_include)

# For this project's own programs and tests, which also use the headers that are not installed.
validator_dep = declare_dependency(
  dependencies: fxtlint_dep,
  include_directories: validator_include,
  compile_args: validator_args,
)

if cmocka_dep.found()
  subdir('core/tests')
  subdir('fxt/tests')
endif
