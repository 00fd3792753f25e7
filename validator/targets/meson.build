validator_sources += files(
  'fuchsia_cpp.c',
  'fuchsia_rust.c',
  'order.c',
  'order_ids.c',
  'order_slices.c',
  'perfetto.c',
  'perfetto_events.c',
  'record_parts.c',
  'rules.c',
  'tables.c',
  'targets.c',
)
