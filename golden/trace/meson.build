fxttrace_include = include_directories('include')
fxttrace_sources = binding_sources + encoder_sources + files(
  'categories.c',
  'definitions.c',
  'encode.c',
  'engine.c',
  'events.c',
  'general.c',
  'link.c',
  'rolling.c',
  'service.c',
  'sites.c',
  'threads.c',
)
fxttrace_private_include = [fxttrace_include, golden_include, fxtlint_include, validator_include]

libfxttrace = static_library(
  'fxttrace',
  fxttrace_sources,
  c_args: ['-D_GNU_SOURCE', format_renames['fxp'], cc.get_supported_arguments('-fno-semantic-interposition')],
  include_directories: fxttrace_private_include,
  dependencies: threads_dep,
  install: get_option('default_library') != 'shared',
)
install_headers('include/fxttrace/trace.h', subdir: 'fxttrace')

# Its thread runs to the end of the process, so a shared library that holds it must stay loaded.
fxttrace_link_args = ['-pthread', '-Wl,-z,nodelete']
fxttrace_dep = declare_dependency(
  link_with: libfxttrace,
  link_args: fxttrace_link_args,
  include_directories: fxttrace_include,
)
