name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # The sanitizers of clang 14 crash at start where addresses are more random than this.
      - run: sudo sysctl vm.mmap_rnd_bits=28
      # Debian 12 has the releases of the compilers and linters that the sources follow.
      # LeakSanitizer needs ptrace, and the tests need their orphans reaped.
      - run: docker run --rm --init --cap-add SYS_PTRACE -v "$PWD:/src" debian:12 /src/.ci/run
