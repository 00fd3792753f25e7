golden_include = include_directories('.')

subdir('writer')
subdir('text')

has_live_tracing = get_option('live_tracing').require(
  host_machine.system() == 'linux' and cc.has_header('linux/membarrier.h'),
  error_message: 'it needs Linux and its headers: linux-libc-dev (Debian, Ubuntu), kernel-headers (Fedora) or linux-headers (Alpine)',
).allowed()
if has_live_tracing
  threads_dep = dependency('threads')
  subdir('binding')
  subdir('trace')
  subdir('manager')
endif
