foreach name : ['output', 'parse', 'round_trip']
  test(
    'text-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      'helpers.c',
      c_args: stored_trace_args,
      dependencies: [text_dep, test_support_dep],
    ),
    # Filling new memory would touch all of each writer's tables, which are otherwise left unused.
    env: ['MALLOC_PERTURB_=0'],
    timeout: 120,
  )
endforeach
