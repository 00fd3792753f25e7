name: Fuzz each change
on:
  pull_request:
permissions:
  actions: read
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined, memory]
    steps:
      # The actions read base_os_version from the checkout.
      - uses: actions/checkout@v4
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ matrix.sanitizer }}
          mode: code-change
          fuzz-seconds: 600
      # The action's own artifact is named after the target alone, and a run keeps only the first
      # of a name.
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: crashes-under-${{ matrix.sanitizer }}-attempt-${{ github.run_attempt }}
          path: out/artifacts
          if-no-files-found: ignore
