test(
  'bench-workload',
  executable(
    'test_workload',
    'test_workload.c',
    workload_source,
    include_directories: tools_include,
    link_with: libwriter_trace,
    dependencies: writer_test_deps,
  ),
  suite: 'bench',
)

# The benchmark fails unless each of its loops writes a clean trace with every event.
test(
  'bench-writers',
  bench_writers_exe,
  args: ['--events', '12000', '--rounds', '1', '--scratch', meson.current_build_dir() / 'scratch'],
  suite: 'bench',
)
