#!/bin/bash
# Builds the fuzz targets as OSS-Fuzz and ClusterFuzzLite expect. It runs in the project's root,
# and takes CC, CXX, CFLAGS, CXXFLAGS, LIB_FUZZING_ENGINE, SANITIZER, OUT and WORK from them.
set -euo pipefail

# MemorySanitizer raises false alarms in a library that was built without it.
libraries=enabled
[ "${SANITIZER-}" != memory ] || libraries=disabled

build=$WORK/build
rm -rf "$build"
# The targets run in another image, which has none of the libraries. Debian's static libsnappy needs
# another C++ library than the engine does.
meson setup "$build" --buildtype=plain --prefer-static -Db_lundef=false -Dtests=disabled \
    -Dzlib=$libraries -Dzstd=$libraries -Djson=$libraries -Dbrotli=$libraries -Dsnappy=disabled \
    -Dfuzz_engine="$LIB_FUZZING_ENGINE"
ninja -C "$build" fuzzers
python3 -B fuzz/campaign/package.py "$build/fuzz" "$OUT"
