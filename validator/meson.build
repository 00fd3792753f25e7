fxtlint_include = include_directories('include')
validator_include = include_directories('.')

validator_sources = []
validator_deps = []
validator_args = []
subdir('format')
subdir('core')
subdir('input')
subdir('json')
subdir('fxt')
subdir('targets')
subdir('provider')
subdir('ctf')
subdir('readers')
subdir('records')
subdir('apitrace')

libfxtlint = static_library(
  'fxtlint',
  validator_sources,
  c_args: validator_args,
  include_directories: [fxtlint_include, validator_include],
  gnu_symbol_visibility: 'hidden',
  install: get_option('default_library') != 'shared',
)

# Files and compression are for the programs alone, so that the installed library needs only libc.
libfxtlint_input = static_library(
  'fxtlint-input',
  input_sources,
  json_sources,
  provider_sources,
  ctf_sources,
  reader_sources,
  records_sources,
  apitrace_sources,
  'input/parse.c',
  c_args: validator_args,
  dependencies: validator_deps,
  link_with: libfxtlint,
  include_directories: [fxtlint_include, validator_include],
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
  link_with: libfxtlint_input,
  dependencies: fxtlint_dep,
  include_directories: validator_include,
  compile_args: validator_args,
)

if cmocka_dep.found()
  subdir('apitrace/tests')
  subdir('core/tests')
  subdir('ctf/tests')
  subdir('format/tests')
  subdir('fxt/tests')
  subdir('input/tests')
  subdir('json/tests')
  subdir('targets/tests')
  subdir('provider/tests')
endif
