tools_include = include_directories('.')

subdir('common')
subdir('fxtlint')

if cmocka_dep.found()
  subdir('dev.d/tests')
endif
subdir('bench')
subdir('damage')
subdir('fxttool')
