tools_include = include_directories('.')

subdir('common')
