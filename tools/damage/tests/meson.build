foreach topic : ['limits', 'oracle']
  test(
    'damage-' + topic,
    executable('test_damage_' + topic, 'test_@0@.c'.format(topic), dependencies: [damage_dep, test_support_dep]),
    suite: 'tools',
    timeout: 300,
  )
endforeach
