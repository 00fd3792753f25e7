test(
  'fxtlint-text',
  executable('test_text', 'test_text.c', dependencies: [fxtlint_command_dep, test_support_dep]),
)

if not json_dep.found()
  subdir_done()
endif

harness_deps = [test_support_dep, fxtlint_command_dep, json_dep]
harness = static_library('harness', 'harness.c', dependencies: harness_deps)
foreach name : ['ci_services', 'command', 'expectations', 'paths', 'samples', 'streams', 'targets']
  test(
    'fxtlint-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: [
        '-DFXTLINT="@0@"'.format(fxtlint_exe.full_path()),
        '-DRULES_PAGE="@0@"'.format(rules_page_exe.full_path()),
        '-DDOCS="@0@"'.format(meson.project_source_root() / 'docs'),
      ],
      link_with: harness,
      dependencies: harness_deps,
    ),
    depends: [fxtlint_exe, rules_page_exe],
    env: {'GITHUB_STEP_SUMMARY': ''},
    timeout: 120,
  )
endforeach

# Independent parsers read the reports.
report_python = find_program('python3', required: false)
foreach name : report_python.found() ? ['formats', 'json-schema'] : []
  test(
    'fxtlint-' + name,
    report_python,
    args: ['-B', files('../../dev.d/lib/check_reports.py'), fxtlint_exe, name],
  )
endforeach
