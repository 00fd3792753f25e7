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
    - name: Build fxtlint and check the traces
      shell: bash
      # Inputs travel in the environment, so that the shell never takes them for code.
      env:
        FXTLINT_PATHS: ${{ inputs.paths }}
        FXTLINT_TARGET: ${{ inputs.target }}
        FXTLINT_STRICT: ${{ inputs.strict }}
        FXTLINT_IGNORE: ${{ inputs.ignore }}
        FXTLINT_WARN: ${{ inputs.warn }}
        FXTLINT_ERROR: ${{ inputs.error }}
        FXTLINT_JOBS: ${{ inputs.jobs }}
        FXTLINT_SARIF_FILE: ${{ inputs.sarif-file }}
        FXTLINT_JUNIT_FILE: ${{ inputs.junit-file }}
      run: bash "$GITHUB_ACTION_PATH/tools/action.sh"
