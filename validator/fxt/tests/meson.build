# The trace builder, specimens, generator and runner. Tests of other readers may use them too.
fxt_test_support = static_library(
  'fxt-test-support',
  'support/check.c',
  'support/describe.c',
  'support/encode.c',
  'support/generator.c',
  'support/records.c',
  'support/recoverer.c',
  'support/runner.c',
  'support/specimens.c',
  'support/trace.c',
  dependencies: [validator_dep, cmocka_dep],
)
fxt_test_support_dep = declare_dependency(
  link_with: fxt_test_support,
  dependencies: [validator_dep, cmocka_dep],
  include_directories: '.',
)

# Each stage's tests lie in its own folder.
fxt_tests = {
  '.': ['calls', 'limits', 'notes', 'warnings'],
  'accept': ['accept', 'equivalence', 'undefined'],
  'decode': ['bounds', 'decoding', 'fields', 'references', 'sizes', 'text', 'zero_bits'],
  'explain': ['hints', 'wording'],
  'framing': ['readings', 'evidence', 'special_cases', 'chance_headers', 'framing', 'framing_work', 'start', 'truncation', 'huge_records'],
  'recovery': ['recovery_edges', 'recovery_losses', 'recovery_passes', 'recovery_repairs'],
  'timeline': ['span_edges', 'spans', 'timeline', 'timeline_blame', 'timeline_oracle', 'timeline_prelude', 'timeline_scale', 'window'],
}
foreach stage, topics : fxt_tests
  foreach topic : topics
    source = '..' / stage / 'tests' / 'test_@0@.c'.format(topic)
    program = executable('test_' + topic, source, dependencies: fxt_test_support_dep)
    test(topic, program, suite: 'parser', timeout: 300)
    if topic in ['accept', 'equivalence'] and host_machine.cpu_family() == 'x86_64'
      without_avx2 = {'GLIBC_TUNABLES': 'glibc.cpu.hwcaps=-AVX2'}
      test(topic + '-portable', program, env: without_avx2, suite: 'parser', timeout: 300)
    endif
  endforeach
endforeach

wrap_allocation = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free'
if cc.has_link_argument(wrap_allocation)
  program = executable(
    'test_failures',
    'test_failures.c',
    dependencies: fxt_test_support_dep,
    link_args: wrap_allocation,
  )
  test('failures', program, suite: 'parser', timeout: 300)
endif
