# Nothing of the project is linked or included here, so that the two cannot share a fault with it.
planted_common = static_library('planted-common', 'bytes.c', 'serve.c', 'switches.c')

plain_reader_exe = executable(
  'plain-reader',
  'reader/arguments.c',
  'reader/events.c',
  'reader/fields.c',
  'reader/main.c',
  'reader/metadata.c',
  'reader/print.c',
  'reader/records.c',
  'reader/tables.c',
  link_with: planted_common,
)

plain_writer_exe = executable(
  'plain-writer',
  'writer/input.c',
  'writer/main.c',
  'writer/output.c',
  'writer/records.c',
  'writer/tables.c',
  'writer/values.c',
  link_with: planted_common,
  dependencies: json_dep,
)

if cmocka_dep.found()
  subdir('tests')
endif
