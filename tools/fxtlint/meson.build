libfxtlint_command = static_library(
  'fxtlint-command',
  'check.c',
  'policy.c',
  'report_json.c',
  'report_text.c',
  'settings.c',
  'word_picture.c',
  dependencies: [tools_common_dep, validator_dep],
)
fxtlint_command_dep = declare_dependency(
  link_with: libfxtlint_command,
  include_directories: include_directories('.'),
  dependencies: [tools_common_dep, validator_dep],
)

fxtlint_exe = executable('fxtlint', 'main.c', dependencies: fxtlint_command_dep, install: true)
rules_page_exe = executable('rules-page', 'rules_page.c', dependencies: fxtlint_command_dep)

if cmocka_dep.found()
  subdir('tests')
endif
