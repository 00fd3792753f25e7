apitrace_sources = files(
  'calls.c',
  'events.c',
  'header.c',
  'reader.c',
  'report.c',
  'rules.c',
  'signatures.c',
  'stream.c',
  'values.c',
  'records/marks.c',
  'records/records.c',
  'records/values.c',
)
