record_dep = declare_dependency()
if has_live_tracing
  record_dep = declare_dependency(
    sources: files('record/child.c', 'record/command.c', 'record/family.c', 'record/folder.c', 'record/options.c', 'record/print.c', 'record/salvage.c'),
    dependencies: fxtmanager_dep,
  )
endif

# reduce runs a command, and reads its crash, as the conformance runner does.
conformance = '../../conformance'
child_dep = declare_dependency(
  sources: files(
    conformance / 'model/pool.c',
    conformance / 'runner/child.c',
    conformance / 'runner/grading/crash.c',
    conformance / 'runner/grading/symptom.c',
  ),
  include_directories: conformance,
  dependencies: dependency('threads'),
)

fxttool = executable(
  'fxttool',
  'convert/chrome.c',
  'convert/chrome_events.c',
  'convert/chrome_values.c',
  'convert/command.c',
  'convert/fxt.c',
  'cut/command.c',
  'cut/decide.c',
  'cut/edge.c',
  'cut/excerpt.c',
  'cut/flows.c',
  'cut/parts.c',
  'cut/piles.c',
  'cut/reach.c',
  'cut/survey.c',
  'diff/command.c',
  'diff/compare.c',
  'diff/print.c',
  'dump.c',
  'encode.c',
  'input.c',
  'job.c',
  'main.c',
  'merge/archive.c',
  'merge/command.c',
  'merge/operations.c',
  'merge/survey.c',
  'merge/threads.c',
  'recover/command.c',
  'recover/report.c',
  'reduce/anatomy.c',
  'reduce/anonymize.c',
  'reduce/command.c',
  'reduce/inside.c',
  'reduce/program.c',
  'reduce/records.c',
  'reduce/report.c',
  'reduce/trace.c',
  'reduce/trial.c',
  'rewrite.c',
  'scan.c',
  'stats/command.c',
  'stats/count.c',
  'stats/print.c',
  'times.c',
  'timing/distribution.c',
  'timing/show.c',
  'timing/timings.c',
  c_args: '-DHAS_LIVE_TRACING=@0@'.format(has_live_tracing.to_int()),
  dependencies: [text_dep, tools_common_dep, record_dep, child_dep],
  install: true,
)
