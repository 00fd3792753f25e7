foreach topic : ['limits', 'oracle']
  test(
    'damage-' + topic,
    executable('test_damage_' + topic, 'test_@0@.c'.format(topic), dependencies: [damage_dep, cmocka_dep]),
    suite: 'tools',
    timeout: 300,
  )
endforeach
