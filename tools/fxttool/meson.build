record_dep = declare_dependency()
if has_live_tracing
  record_dep = declare_dependency(
    sources: files('record/child.c', 'record/command.c', 'record/family.c', 'record/folder.c', 'record/options.c', 'record/print.c'),
    dependencies: fxtmanager_dep,
  )
endif

fxttool = executable(
  'fxttool',
  'convert.c',
  'cut/command.c',
  'cut/decide.c',
  'cut/edge.c',
  'cut/excerpt.c',
  'cut/flows.c',
  'cut/rewrite.c',
  'cut/survey.c',
  'dump.c',
  'encode.c',
  'job.c',
  'main.c',
  'recover/command.c',
  'recover/report.c',
  'scan.c',
  'stats/command.c',
  'stats/count.c',
  'stats/print.c',
  'times.c',
  c_args: '-DHAS_LIVE_TRACING=@0@'.format(has_live_tracing.to_int()),
  dependencies: [text_dep, tools_common_dep, record_dep],
  install: true,
)
