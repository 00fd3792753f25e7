reader_adapter_exe = executable(
  'fxt-reader-adapter',
  'reader.c',
  dependencies: [tools_common_dep, text_dep],
)
writer_adapter_exe = executable('fxt-writer-adapter', 'writer.c', dependencies: conform_model_dep)

# It exposes everything, so its declaration only names it.
configure_file(
  input: 'declaration.json.in',
  output: 'declaration.json',
  configuration: {'version': meson.project_version()},
)
