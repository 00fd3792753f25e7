foreach topic : ['crashes', 'walk']
  test(
    'provider-' + topic,
    executable(
      'test_' + topic,
      'test_@0@.c'.format(topic),
      'engine.c',
      dependencies: [fxt_test_support_dep, validator_dep],
    ),
    timeout: 120,
  )
endforeach
