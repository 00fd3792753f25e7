name: Fuzz nightly
# The action names its corpus and crash artifacts after the target alone, and a run keeps only the
# first of a name. So each sanitizer has a run of its own, which starts from the corpus of the last.
on:
  schedule:
    - cron: '17 0 * * *'
    - cron: '17 3 * * *'
    - cron: '17 6 * * *'
  workflow_dispatch:
    inputs:
      sanitizer:
        type: choice
        options: [address, undefined, memory]
concurrency: fuzzing-corpus
permissions:
  actions: read
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      CHOSEN_SANITIZER: >-
        ${{ inputs.sanitizer
        || github.event.schedule == '17 3 * * *' && 'undefined'
        || github.event.schedule == '17 6 * * *' && 'memory'
        || 'address' }}
    steps:
      # The actions read base_os_version from the checkout.
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.CHOSEN_SANITIZER }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.CHOSEN_SANITIZER }}
          mode: batch
          fuzz-seconds: 7200
