tools_include = include_directories('.')

subdir('common')
subdir('fxtlint')

if cmocka_dep.found()
  subdir('dev.d/tests')
  test('mutants-changes', find_program('python3'), args: ['-B', files('mutants/tests/test_changes.py')])
endif
subdir('bench')
subdir('damage')
subdir('fxttool')
subdir('web/engine')
