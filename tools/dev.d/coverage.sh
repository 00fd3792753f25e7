# shellcheck shell=sh
# Measure the branches that the tests reach; fails below 95%: coverage [--missed]

case $* in
'' | --missed) ;;
*) die "usage: tools/dev coverage [--missed]" ;;
esac
want_build_tools
want_program gcc gcc
want_program python3 python3
want_library cmocka libcmocka-dev
want_library json-c libjson-c-dev
install_wanted
{
    # gcov would count each branch of a function once more wherever it is inlined.
    configure coverage gcc -Db_coverage=true -Doptimization=0 -Ddebug=false -Dtests=enabled \
        -Dzlib=enabled -Dzstd=enabled -Djson=enabled -Dc_args=-Dalways_inline=unused &&
        build coverage
} || die "the build failed"
find "$ROOT/build-coverage" -name '*.gcda' -delete
# The figures must not depend on what is outside the checkout.
unset FXTLINT_SAMPLES
# Tests that limit the size of files would see gcov's complaints.
export GCOV_ERROR_FILE=/dev/null
quietly meson test -C "$ROOT/build-coverage" --no-rebuild --timeout-multiplier 10 ||
    die "the tests failed"
exec python3 -B "$ROOT/tools/dev.d/lib/coverage.py" "$ROOT/build-coverage" "$@"
