# What is installed beside the programs, headers and static libraries, and what a parent project sees.
libraries = {
  'fxtlint': [libfxtlint, fxtlint_dep, 'Parse, check and recover Fuchsia traces'],
  'fxtwriter': [libfxtwriter, fxtwriter_dep, 'Write valid Fuchsia traces'],
}
if has_live_tracing
  libraries += {'fxttrace': [libfxttrace, fxttrace_dep, 'Trace a running program']}
  libraries += {'fxtmanager': [libfxtmanager, fxtmanager_dep, 'Control a trace of running programs']}
endif
libraries += {'fxtfuzz': [libfxtfuzz, fxtfuzz_dep, 'Mutate Fuchsia traces, for libFuzzer and AFL++']}
programs = {'fxtlint': fxtlint_exe, 'fxttool': fxttool, 'fxtconform': fxtconform_exe}

# A fuzz target is often run where it was not built, so it gets the static library.
is_macos = host_machine.system() == 'darwin'
pkgconfig_libs = {'fxtfuzz': fxtfuzz_link_args + [is_macos ? '${libdir}/libfxtfuzz.a' : '-l:libfxtfuzz.a']}
pkgconfig_variables = {
  'fxtfuzz': [
    'dictionary=' + '${prefix}' / fxtfuzz_data / 'fxt.dict',
    'seeds=' + '${prefix}' / fxtfuzz_data / 'seeds',
    'library=${libdir}/libfxtfuzz.' + (is_macos ? '0.dylib' : 'so.0'),
  ],
}

installed = []
foreach name, library : libraries
  meson.override_dependency(name, library[1])
  installed += library[0]
  link_args = name == 'fxttrace' ? fxttrace_link_args : []
  import('pkgconfig').generate(
    name: name,
    description: library[2],
    libraries: ['-L${libdir}', pkgconfig_libs.get(name, '-l' + name)],
    variables: pkgconfig_variables.get(name, []),
    libraries_private: link_args,
  )
  if get_option('default_library') != 'static'
    exports = meson.current_source_dir() / 'symbols' / name + '.map'
    exports_flag = '-Wl,--version-script=' + exports
    installed += shared_library(
      name,
      link_whole: library[0],
      link_args: is_macos ? [] : [exports_flag, link_args],
      link_depends: exports,
      # libFuzzer's own mutator is left for the program to bring.
      override_options: name == 'fxtfuzz' ? ['b_lundef=false'] : [],
      version: meson.project_version(),
      soversion: 0,
      install: true,
    )
  endif
endforeach

# Man pages and completions are made from each program's --help, so it has to run here, with no emulator.
runs_here = meson.can_run_host_binaries() and not meson.get_external_property('needs_exe_wrapper', false)
from_help = {}
foreach name : ['man', 'completions']
  feature = get_option(name).disable_auto_if(meson.is_subproject())
  from_help += {name: feature.require(runs_here, error_message: 'the programs cannot run here')}
endforeach
scdoc = find_program('scdoc', native: true, required: from_help['man'])
awk = find_program('awk', native: true, required: from_help['completions'].enabled() or scdoc.found())
has_completions = from_help['completions'].allowed() and awk.found()

shells = {
  'bash': ['@0@', 'bash-completion/completions'],
  'zsh': ['_@0@', 'zsh/site-functions'],
  'fish': ['@0@.fish', 'fish/vendor_completions.d'],
}
describe = find_program('describe.sh')

foreach name, program : programs
  meson.override_find_program(name, program)
  installed += program
  if not (scdoc.found() or has_completions)
    continue
  endif
  table = custom_target(output: name + '.help', command: [describe, program, fxtlint_exe], capture: true)
  render = [awk, '-v', 'program=' + name, '-v', 'version=' + meson.project_version()]
  render += ['-f', files('table.awk'), '-f']
  if scdoc.found()
    page = custom_target(
      output: name + '.1.scd',
      command: [render, files('man.awk'), table, files('man' / name + '.1.scd')],
      capture: true,
    )
    installed += custom_target(
      input: page,
      output: name + '.1',
      command: scdoc,
      feed: true,
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
  foreach shell, place : has_completions ? shells : {}
    installed += custom_target(
      output: place[0].format(name),
      command: [render, files(shell + '.awk'), table],
      capture: true,
      install: true,
      install_dir: get_option('datadir') / place[1],
    )
  endforeach
endforeach

alias_target('installed', installed)
alias_target('programs', fxtlint_exe, fxttool, fxtconform_exe)

if cmocka_dep.found() and not meson.is_cross_build() and not meson.is_subproject()
  subdir('tests')
endif
