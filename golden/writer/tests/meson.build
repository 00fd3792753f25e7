# check_calls(), from "writer/tests/calls.h": for the seeded test here, and for a fuzz target.
writer_calls_dep = declare_dependency(
  sources: files('calls.c', 'draw.c', 'meaning.c'),
  dependencies: [encoder_dep, fxtlint_dep],
)

writer_test_deps = [cmocka_dep, encoder_dep, fxtlint_dep]
libwriter_trace = static_library('writer-trace', 'trace.c', dependencies: writer_test_deps)
can_wrap = cc.has_link_argument('-Wl,--wrap=symbol')

example_source = custom_target(
  input: meson.project_source_root() / 'docs/writer.md',
  output: 'example.c',
  command: [find_program('sed'), '-n', '/^```c$/,/^```$/{/^```/!p;}', '@INPUT@'],
  capture: true,
)
libwriter_example = static_library(
  'writer-example',
  example_source,
  c_args: ['-Dmain=run_example', '-Wno-missing-prototypes'],
  dependencies: fxtwriter_dep,
)

foreach name : [
  'allocation',
  'copy',
  'encoder',
  'example',
  'known_faults',
  'output',
  'property',
  'references',
  'refusals',
  'short_paths',
  'statuses',
  'words',
]
  if name == 'allocation' and not can_wrap
    continue
  endif
  test(
    'writer-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      # Records are written with most of their members left at zero.
      c_args: cc.get_supported_arguments('-Wno-missing-field-initializers'),
      link_with: [libwriter_trace, name == 'example' ? libwriter_example : []],
      link_args: name == 'allocation' ? '-Wl,--wrap=malloc' : [],
      dependencies: [writer_test_deps, name in ['copy', 'property', 'short_paths'] ? writer_calls_dep : []],
    ),
    suite: 'writer',
  )
endforeach

# The sanitizers' own runtime needs what this test forbids.
if can_wrap and get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  forbidden = []
  foreach symbol : ['malloc', 'calloc', 'free', 'fopen', 'fopen64', 'fwrite', 'timespec_get']
    forbidden += '-Wl,--wrap=' + symbol
  endforeach
  test(
    'writer-firmware',
    executable('firmware', 'firmware.c', link_args: forbidden, dependencies: fxtwriter_dep),
    suite: 'writer',
  )
endif
