libtools_common = static_library(
  'tools-common',
  'compress.c',
  'emitter.c',
  'escape.c',
  'globs.c',
  'help.c',
  'nearest.c',
  'options.c',
  'output.c',
  'program.c',
  'system.c',
  'terminal.c',
  'time_text.c',
  'unnamed.c',
  c_args: validator_args,
  dependencies: [zlib_dep, zstd_dep],
  include_directories: [tools_include, validator_include],
)
tools_common_dep = declare_dependency(link_with: libtools_common, include_directories: tools_include)

if cmocka_dep.found()
  subdir('tests')
endif
