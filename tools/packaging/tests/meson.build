# The test checks the whole installation, so a build that leaves out a part skips it.
is_whole = scdoc.found() and has_completions and get_option('default_library') == 'both'
is_whole = is_whole and zlib_dep.found() and zstd_dep.found() and has_live_tracing
sanitizers = get_option('b_sanitize')

test(
  'install',
  find_program('test_install.sh'),
  args: is_whole ? [meson.project_build_root(), get_option('prefix'), meson.project_source_root() / 'docs'] : [],
  env: {
    'CC': ' '.join(cc.cmd_array()),
    # It has to bring the same sanitizer runtime.
    'CXX': cc.get_id() == 'clang' ? ' '.join(cc.cmd_array()) + ' --driver-mode=g++' : 'g++',
    'CFLAGS': sanitizers == 'none' ? '' : '-fsanitize=' + sanitizers,
    'LDFLAGS': get_option('b_coverage') ? '--coverage' : '',
    'MALLOC_PERTURB_': '0',
  },
  depends: installed,
  timeout: 120,
)

# The release workflow relies on this script, so it is kept working here. Sanitizers would only slow it.
if sanitizers == 'none'
  programs_on_path = environment()
  foreach name, program : programs
    programs_on_path.prepend('PATH', import('fs').parent(program.full_path()))
  endforeach
  test('programs', find_program('check_programs.sh'), env: programs_on_path, depends: [fxtlint_exe, fxttool, fxtconform_exe])
endif

test(
  'action',
  executable(
    'test_action',
    'test_action.c',
    c_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: test_support_dep,
  ),
)
