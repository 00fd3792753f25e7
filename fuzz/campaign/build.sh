#!/bin/sh
# Usage: build.sh libfuzzer|afl|msan TARGET...
# Builds fuzz targets in build-fuzz-ENGINE.
set -eu

ROOT=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
for file in "$ROOT"/tools/dev.d/lib/*.sh; do
    # shellcheck source=/dev/null
    . "$file"
done
engine=$1
shift

want_build_tools
want_program clang clang
want_program llvm-symbolizer llvm
want_library json-c libjson-c-dev
[ "$engine" != afl ] || want_program afl-fuzz afl++
install_wanted
want_sanitizer_runtime
install_wanted

compiler=clang
export CXX=clang++ AFL_QUIET=1
sanitizers=address,undefined
# Tracing comparisons takes half of the time, to find constants that the mutator knows.
flags="-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -fno-sanitize-recover=all"
libraries=enabled
case $engine in
afl)
    # With -fsanitize=fuzzer, this compiler links AFL++'s own driver, which is in persistent mode.
    compiler=afl-clang-fast
    CXX=afl-clang-fast++
    flags=-fno-sanitize-recover=all
    build_release fuzz/afl-mutator.so
    ;;
msan)
    sanitizers=memory
    libraries=disabled
    ;;
esac

for target; do
    shift
    set -- "$@" "fuzz/fuzz-$target"
done
{
    configure "fuzz-$engine" "$compiler" -Doptimization=1 -Ddebug=false -Dtests=disabled \
        -Db_sanitize=$sanitizers -Db_lundef=false -Dc_args="-gline-tables-only $flags" \
        -Dfuzz_engine=-fsanitize=fuzzer -Dzlib=$libraries -Dzstd=$libraries -Djson=$libraries \
        -Dsnappy=$libraries -Dbrotli=$libraries &&
        build "fuzz-$engine" "$@"
} || die "the build failed"
