input_sources = files(
  'ahead.c',
  'brotli.c',
  'codec.c',
  'gzip.c',
  'input.c',
  'members.c',
  'search.c',
  'snappy.c',
  'source.c',
  'temporary.c',
  'window.c',
  'zstd.c',
)

validator_deps += [dependency('threads'), zlib_dep, zstd_dep, snappy_dep, brotli_dep]
if zlib_dep.found()
  validator_args += '-DFXL_HAVE_ZLIB'
endif
if zstd_dep.found()
  validator_args += '-DFXL_HAVE_ZSTD'
endif
if snappy_dep.found()
  validator_args += '-DFXL_HAVE_SNAPPY'
endif
if brotli_dep.found()
  validator_args += '-DFXL_HAVE_BROTLI'
endif
