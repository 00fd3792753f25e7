foreach topic : ['limits', 'oracle']
  test(
    'damage-' + topic,
    executable('test_damage_' + topic, 'test_@0@.c'.format(topic), dependencies: [damage_dep, test_support_dep]),
    suite: 'tools',
    timeout: 300,
  )
endforeach

test(
  'damage-ctf',
  executable('test_damage_ctf', 'test_ctf.c', dependencies: [damage_ctf_dep, cmocka_dep]),
  suite: 'ctf',
  timeout: 300,
)
