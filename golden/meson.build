golden_include = include_directories('.')

subdir('writer')
subdir('text')

has_live_tracing = host_machine.system() == 'linux'
if has_live_tracing
  threads_dep = dependency('threads')
  subdir('binding')
  subdir('trace')
  subdir('manager')
endif
