name: Release
on:
  push:
    # Not a tag such as v1, which moves from release to release for users of the action.
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: |
          grep -Fx "  version: '${GITHUB_REF_NAME#v}'," meson.build ||
            { echo "::error::the tag $GITHUB_REF_NAME is not the version in meson.build"; exit 1; }
      # Debian 12 has the sources of the libraries that are linked in. git refuses a clone of another user's.
      - run: sudo chown -R root .
      - name: Make and check the files
        run: >
          docker run --rm --init -v "$PWD:/src" -w /src debian:12 sh -ec
          'tools/dev release linux-x86_64 linux-aarch64 macos-x86_64 macos-arm64; tools/dev package release'
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: build-dist

  # The files were compiled on Linux for x86-64. Here the others first run on the real thing.
  try:
    needs: build
    strategy:
      matrix:
        include:
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: build-dist
      - name: Run the programs of the archive and of the wheel
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          mkdir build-archive
          tar -xf build-dist/*-"$PLATFORM".tar.gz -C build-archive --strip-components 1
          python3 -m venv build-wheel
          build-wheel/bin/pip install --no-index --only-binary :all: --find-links build-dist fxtlint
          for folder in build-archive build-wheel; do
            PATH=$PWD/$folder/bin:$PATH tools/packaging/tests/check_programs.sh gz zst snappy brotli
          done

  attach:
    needs: try
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Attach the files to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if gh release view "$GITHUB_REF_NAME" >/dev/null; then
            gh release upload "$GITHUB_REF_NAME" ./*
          else
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
          fi
