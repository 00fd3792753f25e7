plugin = shared_module('plugin', 'plugin.c', include_directories: fxttrace_include, build_by_default: false)
plugin_with_copy = shared_module('plugin-with-copy', 'plugin.c', dependencies: fxttrace_dep, build_by_default: false)
subject_sources = files('subject.c', 'subject_flows.c', 'subject_process.c', 'subject_threads.c')
subject_args = [
  '-D_GNU_SOURCE',
  '-DPLUGIN="@0@"'.format(plugin.full_path()),
  '-DPLUGIN_WITH_COPY="@0@"'.format(plugin_with_copy.full_path()),
]
dl_dep = cc.find_library('dl', required: false)

subjects = [
  executable(
    'subject',
    subject_sources,
    c_args: subject_args,
    export_dynamic: true,
    include_directories: fxttrace_private_include,
    dependencies: [fxttrace_dep, dl_dep],
  ),
  plugin,
  plugin_with_copy,
]
test_header = find_program('test_header.sh')
test('trace-header-c', test_header, args: ['c', cc.cmd_array()], suite: 'trace')
subject_cpp = ''
if add_languages('cpp', native: false, required: false)
  subjects += executable(
    'subject-cpp',
    'subject_cpp.cc',
    'subject_cpp_other.cc',
    override_options: 'cpp_std=c++11',
    dependencies: fxttrace_dep,
  )
  subject_cpp = subjects[-1].full_path()
  test('trace-header-cpp', test_header, args: ['c++', meson.get_compiler('cpp').cmd_array()], suite: 'trace')
endif

trace_test_args = [
  '-D_GNU_SOURCE',
  '-DSUBJECT="@0@"'.format(subjects[0].full_path()),
  '-DSUBJECT_CPP="@0@"'.format(subject_cpp),
]
trace_test_deps = [fxtmanager_dep, validator_dep, test_support_dep]
libtrace_session = static_library(
  'trace-session',
  'archive.c',
  'session.c',
  c_args: trace_test_args,
  dependencies: trace_test_deps,
)

trace_tests = {}
foreach name : ['events', 'kill', 'process', 'threads']
  trace_tests += {
    name: executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: trace_test_args,
      link_with: libtrace_session,
      dependencies: trace_test_deps,
    ),
  }
  test('trace-' + name, trace_tests[name], depends: subjects, suite: 'trace', timeout: 120)
endforeach

if get_option('b_sanitize') == 'none' and not get_option('b_coverage') and cc.has_link_argument('-fsanitize=thread')
  sanitized = executable(
    'subject-tsan',
    subject_sources,
    fxttrace_sources,
    c_args: [subject_args, '-fsanitize=thread'],
    link_args: '-fsanitize=thread',
    include_directories: fxttrace_private_include,
    dependencies: [threads_dep, dl_dep],
  )
  test(
    'trace-threads-tsan',
    trace_tests['threads'],
    env: {'SUBJECT': sanitized.full_path(), 'TSAN_OPTIONS': 'atexit_sleep_ms=0'},
    depends: sanitized,
    suite: 'trace',
    timeout: 120,
  )
endif
