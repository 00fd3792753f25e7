project(
  'fxtlint',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0.0',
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

zlib_dep = dependency('zlib', required: get_option('zlib'))
zstd_dep = dependency('libzstd', required: get_option('zstd'))
snappy_dep = dependency('snappy', required: get_option('snappy'))
# libsnappy is C++, which its pkg-config file does not say.
if snappy_dep.found() and get_option('prefer_static')
  snappy_dep = declare_dependency(dependencies: [snappy_dep, cc.find_library('stdc++', required: false)])
endif
brotli_dep = dependency('libbrotlidec', required: get_option('brotli'))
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
