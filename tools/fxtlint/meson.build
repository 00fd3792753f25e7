libfxtlint_command = static_library(
  'fxtlint-command',
  'check.c',
  'expectations/breaches.c',
  'expectations/findings.c',
  'expectations/list.c',
  'expectations/names.c',
  'expectations/rules.c',
  'expectations/watch.c',
  'folder.c',
  'github/annotations.c',
  'github/digest.c',
  'github/step.c',
  'policy.c',
  'report_json.c',
  'report_junit.c',
  'report_parts.c',
  'report_sarif.c',
  'report_text.c',
  'run.c',
  'settings.c',
  'word_picture.c',
  'worker.c',
  dependencies: [tools_common_dep, validator_dep],
)
fxtlint_command_dep = declare_dependency(
  link_with: libfxtlint_command,
  include_directories: include_directories('.'),
  dependencies: [tools_common_dep, validator_dep],
)

fxtlint_exe = executable('fxtlint', 'main.c', dependencies: fxtlint_command_dep, install: true)
rules_page_exe = executable('rules-page', 'rules_page.c', dependencies: fxtlint_command_dep)
install_data('report.schema.json')

if cmocka_dep.found()
  subdir('tests')
endif
