fxtmanager_include = include_directories('include')

# It holds the buffer reader and the decoder under that, whose symbols the shared libfxtlint hides.
libfxtmanager = static_library(
  'fxtmanager',
  binding_manager_sources,
  buffer_sources,
  files(
    'archive.c',
    'categories.c',
    'channel.c',
    'fifo.c',
    'files.c',
    'folder.c',
    'ledger.c',
    'loop.c',
    'member.c',
    'options.c',
    'recover.c',
    'report.c',
    'session.c',
    'settings.c',
    'transfer.c',
  ),
  c_args: '-D_GNU_SOURCE',
  include_directories: [fxtmanager_include, golden_include, fxtlint_include, validator_include],
  link_whole: libfxtlint,
  gnu_symbol_visibility: 'hidden',
  install: get_option('default_library') != 'shared',
)
install_headers('include/fxtmanager/manager.h', subdir: 'fxtmanager')

fxtmanager_dep = declare_dependency(link_with: libfxtmanager, include_directories: fxtmanager_include)

# For tests and fuzz targets: "manager/tests/mock.h" and "manager/tests/tally.h".
manager_mock_include = [golden_include, validator_include, fxtlint_include]
manager_mock_dep = declare_dependency(
  link_with: static_library(
    'manager-mock',
    'tests/mock.c',
    'tests/tally.c',
    dependencies: fxtmanager_dep,
    include_directories: manager_mock_include,
    build_by_default: false,
  ),
  dependencies: fxtmanager_dep,
  include_directories: manager_mock_include,
)
