project(
  'fxtlint',
  'c',
  version: '0.1.0',
  meson_version: '>=0.61.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'default_library=both'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  '-D_FILE_OFFSET_BITS=64',
  '-DFXTLINT_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
  ),
  language: 'c',
)
# Enumerations are our named numbers, which the -Wconversion of a recent clang objects to.
if cc.get_id() == 'clang' and cc.version().version_compare('>=15')
  add_project_arguments('-Wno-enum-enum-conversion', '-Wno-enum-float-conversion', language: 'c')
endif
# With _POSIX_C_SOURCE alone, macOS hides mkdtemp and the number of processors.
if host_machine.system() == 'darwin'
  add_project_arguments('-D_DARWIN_C_SOURCE', language: 'c')
endif

zlib_dep = dependency(
  'zlib',
  required: get_option('zlib'),
  not_found_message: 'For gzip, install pkg-config and zlib1g-dev (Debian, Ubuntu), zlib-devel (Fedora) or zlib-dev (Alpine).',
)
zstd_dep = dependency(
  'libzstd',
  required: get_option('zstd'),
  not_found_message: 'For zstd, install pkg-config and libzstd-dev (Debian, Ubuntu), libzstd-devel (Fedora), zstd-dev (Alpine) or zstd (Homebrew).',
)
snappy_dep = dependency('snappy', required: get_option('snappy'))
# A static libsnappy needs the C++ library, which its pkg-config file does not say.
snappy_call = '#include <snappy-c.h>\nint main(void) { return (int)snappy_max_compressed_length(1); }'
if snappy_dep.found() and not cc.links(snappy_call, dependencies: snappy_dep, name: 'Snappy without C++')
  cpp_library = cc.find_library(host_machine.system() == 'darwin' ? 'c++' : 'stdc++', required: false)
  if cpp_library.found()
    snappy_dep = declare_dependency(dependencies: [snappy_dep, cpp_library])
  else
    snappy_dep = dependency('snappy', static: false)
  endif
endif
brotli_dep = dependency('libbrotlidec', include_type: 'system', required: get_option('brotli'))
# Nothing that is installed uses json-c. For tests and fuzz targets it is an independent judge of our JSON.
tests_need_json = get_option('tests').enabled() and get_option('json').auto()
json_dep = dependency(
  'json-c',
  version: '>=0.15',
  include_type: 'system',
  required: tests_need_json ? true : get_option('json'),
)
cmocka_dep = dependency(
  'cmocka',
  include_type: 'system',
  required: get_option('tests').disable_auto_if(meson.is_subproject()),
)

subdir('validator')
subdir('golden')
subdir('tools')
subdir('conformance')
subdir('fuzz')
subdir('corpus/pinned')
if cmocka_dep.found() and has_live_tracing
  subdir('golden/manager/tests')
endif

# These tests read the stored traces, and need the helpers and programs from above.
if cmocka_dep.found() and json_dep.found()
  stored_trace_args = [
    '-DSOURCE_ROOT="@0@"'.format(meson.current_source_dir()),
    '-DHAS_GZIP=@0@'.format(zlib_dep.found().to_int()),
  ]
  subdir('golden/text/tests')
  subdir('tools/fxttool/tests')
  subdir('corpus/tests')
endif

if cmocka_dep.found() and has_live_tracing
  subdir('golden/trace/tests')
endif

subdir('tools/packaging')

summary(
  {
    'gzip (zlib)': zlib_dep.found(),
    'zstd (libzstd)': zstd_dep.found(),
    'apitrace in Snappy (libsnappy)': snappy_dep.found(),
    'apitrace in Brotli (libbrotli)': brotli_dep.found(),
    'live tracing (Linux)': has_live_tracing,
  },
  section: 'Features',
  bool_yn: true,
)
