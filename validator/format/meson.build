# The writer and the live tracer hold some of these too, so that neither needs the parser.
encoder_sources = files('encoder.c', 'encoder_arguments.c', 'kinds.c')
layout_sources = files('layout.c')
validator_sources += encoder_sources + layout_sources + files('ticks.c')

# Their copies get other names, so that the static libraries also link together as whole archives.
format_names = [
  'argument_layout',
  'blob_rest',
  'drain',
  'encode',
  'encode_measured',
  'finish_blob',
  'kinds',
  'layouts',
  'measure',
  'put_arguments',
  'record_layout',
  'set_number',
]
format_renames = {}
foreach prefix : ['fxw', 'fxp']
  renames = []
  foreach name : format_names
    renames += '-Dfxl_@0@=@1@_format_@0@'.format(name, prefix)
  endforeach
  format_renames += {prefix: renames}
endforeach
