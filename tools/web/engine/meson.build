# ../Makefile builds the engine for the page. Here it meets the compilers' warnings and clang-tidy.
if cmocka_dep.found()
  static_library(
    'web-engine',
    'browser.c',
    'lint.c',
    'records.c',
    'recover.c',
    'strip.c',
    dependencies: [fxtlint_command_dep, text_dep],
  )
endif
