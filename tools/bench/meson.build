workload_source = files('workload.c')
executable(
  'make-workload',
  'make_workload.c',
  workload_source,
  dependencies: [encoder_dep, tools_common_dep],
)
executable('read-records', 'read_records.c', dependencies: validator_dep)

barectf = find_program('barectf', required: get_option('barectf'))
barectf_dep = []
if barectf.found()
  barectf_code = custom_target(
    input: 'barectf.yaml',
    output: ['barectf.c', 'barectf.h', 'barectf-bitfield.h', 'metadata'],
    command: [barectf, 'generate', '-c', '@OUTDIR@', '-H', '@OUTDIR@', '-m', '@OUTDIR@', '@INPUT@'],
  )
  barectf_dep = declare_dependency(
    sources: ['barectf_case.c', barectf_code[1]],
    link_with: static_library('barectf-tracer', barectf_code, c_args: '-w'),
    compile_args: '-DHAVE_BARECTF',
  )
endif

bench_writers_exe = executable(
  'bench-writers',
  'bench_writers.c',
  'cases.c',
  'scripts.c',
  dependencies: [barectf_dep, fxtwriter_dep, tools_common_dep, validator_dep],
)

if has_live_tracing
  lttng_dep = dependency('lttng-ust', include_type: 'system', required: get_option('lttng'))
  executable(
    'bench-live',
    'bench_live.c',
    c_args: ['-D_GNU_SOURCE', lttng_dep.found() ? '-DHAVE_LTTNG' : []],
    dependencies: [fxttrace_dep, lttng_dep],
  )
endif

if cmocka_dep.found()
  subdir('tests')
endif
