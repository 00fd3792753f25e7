fxtwriter_include = include_directories('include')

libfxtwriter = static_library(
  'fxtwriter',
  encoder_sources,
  layout_sources,
  files(
    'check.c',
    'copy.c',
    'event.c',
    'hosted.c',
    'known.c',
    'output.c',
    'plan.c',
    'prepared.c',
    'tables.c',
    'writer.c',
  ),
  c_args: format_renames['fxw'],
  include_directories: [fxtwriter_include, golden_include, fxtlint_include, validator_include],
  install: get_option('default_library') != 'shared',
)
install_headers('include/fxtwriter/events.h', 'include/fxtwriter/writer.h', subdir: 'fxtwriter')

fxtwriter_dep = declare_dependency(
  link_with: libfxtwriter,
  include_directories: [fxtwriter_include, fxtlint_include],
)

# For this project's own programs and tests, which also use "format/encoder.h".
encoder_dep = declare_dependency(
  dependencies: [fxtwriter_dep, fxtlint_dep],
  include_directories: [golden_include, validator_include],
)

if cmocka_dep.found()
  subdir('tests')
endif
