foreach name : ['parse', 'round_trip']
  test(
    'text-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      'helpers.c',
      c_args: stored_trace_args,
      dependencies: [text_dep, test_support_dep],
    ),
    timeout: 120,
  )
endforeach
