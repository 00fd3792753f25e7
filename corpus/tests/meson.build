foreach name : ['accept_path', 'findings']
  test(
    'corpus-' + name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      c_args: stored_trace_args,
      dependencies: [validator_dep, json_dep, test_support_dep],
    ),
  )
endforeach

test(
  'generated-files',
  find_program('python3'),
  args: ['-B', files('../../tools/dev.d/lib/regenerate.py'), '--check', fxttool, make_schema, make_dictionary],
  env: ['MALLOC_PERTURB_=0'],
  timeout: 120,
)
