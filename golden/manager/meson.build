fxtmanager_include = include_directories('include')

# It holds the buffer reader, whose symbols the shared libfxtlint hides.
libfxtmanager = static_library(
  'fxtmanager',
  binding_manager_sources,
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
