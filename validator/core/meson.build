validator_sources += files('backlog.c', 'map.c', 'memory.c', 'reporter.c', 'sniff.c', 'text.c')
input_sources = files(
  'input.c',
  'input_ahead.c',
  'input_brotli.c',
  'input_codec.c',
  'input_gzip.c',
  'input_snappy.c',
  'input_source.c',
  'input_zstd.c',
  'temporary.c',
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
