# shellcheck shell=sh
# Measure the branches that the tests, or a campaign's corpus, reach: coverage [--missed] [--corpus DIR [TARGET...]]

missed=
corpus=
programs=
if [ "${1-}" = --missed ]; then
    missed=$1
    shift
fi
if [ "${1-}" = --corpus ] && [ $# -ge 2 ]; then
    corpus=$2/corpus
    shift 2
    [ -d "$corpus" ] || die "there is no $corpus; give the --data folder of tools/dev fuzz"
    if [ $# -eq 0 ]; then
        for folder in "$corpus"/*; do
            set -- "$@" "${folder##*/}"
        done
    fi
    for target; do
        [ -d "$corpus/$target" ] || die "$corpus has no target '$target'"
        programs="$programs fuzz/fuzz-$target"
    done
elif [ $# -gt 0 ]; then
    die "usage: tools/dev coverage [--missed] [--corpus DIR [TARGET...]]"
fi
want_build_tools
want_program gcc gcc
want_program python3 python3
want_library cmocka libcmocka-dev
want_library json-c libjson-c-dev
install_wanted
# shellcheck disable=SC2086 # one word for each program
{
    # gcov would count each branch of a function once more wherever it is inlined.
    configure coverage gcc -Db_coverage=true -Doptimization=0 -Ddebug=false -Dtests=enabled \
        -Dzlib=enabled -Dzstd=enabled -Djson=enabled -Dc_args=-Dalways_inline=unused &&
        build coverage $programs
} || die "the build failed"
find "$ROOT/build-coverage" -name '*.gcda' -delete
# The figures must not depend on what is outside the checkout.
unset FXTLINT_SAMPLES
# Tests that limit the size of files would see gcov's complaints.
export GCOV_ERROR_FILE=/dev/null
for target; do
    (cd "$corpus/$target" && quietly "$ROOT/build-coverage/fuzz/fuzz-$target" '*') ||
        die "$target fails on its corpus"
done
[ -n "$corpus" ] ||
    quietly meson test -C "$ROOT/build-coverage" --no-rebuild --timeout-multiplier 10 ||
    die "the tests failed"
exec python3 -B "$ROOT/tools/dev.d/lib/coverage.py" "$ROOT/build-coverage" ${missed:+"$missed"} \
    ${corpus:+--by-folder}
