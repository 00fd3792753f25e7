golden_include = include_directories('.')

subdir('writer')
subdir('text')
