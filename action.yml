name: fxtlint
description: Check traces in the Fuchsia trace format (FXT), and annotate what is wrong.

inputs:
  paths:
    description: Traces or folders of traces, one on each line. Wildcards are not expanded.
    required: true
  target:
    description: Readers to check for too, as a comma list of perfetto (or perfetto@RELEASE), fuchsia-cpp and fuchsia-rust.
    default: ""
  strict:
    description: Whether warnings fail too (true or false).
    default: "false"
  windowed:
    description: Whether the traces are windows on a running system (true or false).
    default: "false"
  require:
    description: Globs that some event's name must match, one on each line. '*' fails an empty trace.
    default: ""
  forbid:
    description: Globs that no event's name may match, one on each line.
    default: ""
  max-duration:
    description: Limits for slices as GLOB=TIME, such as frame=16ms, one on each line.
    default: ""
  ignore:
    description: Rules to neither show nor count, as a comma list.
    default: ""
  warn:
    description: Rules to make warnings, as a comma list.
    default: ""
  error:
    description: Rules to make errors, as a comma list.
    default: ""
  jobs:
    description: How many files to check at a time; 0 is one for each CPU.
    default: "0"
  sarif-file:
    description: Where to write a SARIF report too.
    default: ""
  junit-file:
    description: Where to write a JUnit report too.
    default: ""

runs:
  using: composite
  steps:
    - name: Get fxtlint and check the traces
      shell: bash
      # Inputs travel in the environment, so that the shell never takes them for code.
      env:
        FXTLINT_SERVER: ${{ github.server_url }}
        FXTLINT_REPOSITORY: ${{ github.action_repository }}
        FXTLINT_REF: ${{ github.action_ref }}
        FXTLINT_PATHS: ${{ inputs.paths }}
        FXTLINT_TARGET: ${{ inputs.target }}
        FXTLINT_STRICT: ${{ inputs.strict }}
        FXTLINT_WINDOWED: ${{ inputs.windowed }}
        FXTLINT_REQUIRE: ${{ inputs.require }}
        FXTLINT_FORBID: ${{ inputs.forbid }}
        FXTLINT_MAX_DURATION: ${{ inputs.max-duration }}
        FXTLINT_IGNORE: ${{ inputs.ignore }}
        FXTLINT_WARN: ${{ inputs.warn }}
        FXTLINT_ERROR: ${{ inputs.error }}
        FXTLINT_JOBS: ${{ inputs.jobs }}
        FXTLINT_SARIF_FILE: ${{ inputs.sarif-file }}
        FXTLINT_JUNIT_FILE: ${{ inputs.junit-file }}
      run: bash "$GITHUB_ACTION_PATH/tools/action.sh"
