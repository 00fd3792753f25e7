fxttool = executable(
  'fxttool',
  'dump.c',
  'encode.c',
  'job.c',
  'main.c',
  'recover.c',
  dependencies: [text_dep, tools_common_dep],
  install: true,
)
