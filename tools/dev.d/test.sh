# shellcheck shell=sh
# Run the tests and the linters, or some stages: test [gcc|speed|clang|format|tidy|shell|fuzz|adapters]...

# Each release of clang-format and clang-tidy judges differently; the sources follow this one.
LINTER_VERSION=14

passed=0
failed=0
skipped=0

# find_sources FIND_TEST...: prints paths, each ended by NUL.
find_sources() {
    find . \( -name .git -o -path ./build -o -path './build-*' \) -prune -o -type f \( "$@" \) -print0
}

# tally COMMAND...: counts the command as one test.
tally() {
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
    fi
}

configure_tests() {
    configure "$@" -Dwerror=true -Dtests=enabled -Dzlib=enabled -Dzstd=enabled -Dsnappy=enabled \
        -Dbrotli=enabled
}

configure_clang() {
    configure_tests clang clang -Doptimization=1 -Db_sanitize=address,undefined -Db_lundef=false \
        -Dc_args=-fno-sanitize-recover=all
}

run_tests() {
    results=$ROOT/build-$1/meson-logs/testlog.json
    rm -f "$results"
    build "$1" || return
    meson_status=0
    meson test -C "$ROOT/build-$1" --print-errorlogs --timeout-multiplier 4 || meson_status=$?
    counts=$(python3 tools/dev.d/lib/count_results.py "$results") || return
    # shellcheck disable=SC2086 # three numbers
    set -- $counts
    passed=$((passed + $1))
    failed=$((failed + $2))
    skipped=$((skipped + $3))
    [ "$meson_status" -eq 0 ] || [ "$2" -gt 0 ]
}

check_speed() {
    if ! grep -qsw avx2 /proc/cpuinfo; then
        say "counted as skipped: the instruction budgets are for x86-64 with AVX2"
        skipped=$((skipped + 1))
    elif configure_tests gcc gcc && build gcc tools/fxtlint/fxtlint tools/bench/make-workload; then
        tally python3 -B tools/bench/budget.py build-gcc "$(gcc -dumpversion)"
    else
        failed=$((failed + 1))
    fi
}

check_format() {
    find_sources -name '*.[ch]' -o -name '*.cc' | xargs -0 "$1" --dry-run --Werror
}

check_tidy() {
    configure_clang && build clang || return
    python3 tools/dev.d/lib/compiled_sources.py build-clang >build-clang/sources || return
    # shellcheck disable=SC2016 # the inner shell expands these
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c \
        'report=$("$0" --quiet -p build-clang "$1" 2>&1) || { printf "%s\n" "$report"; exit 1; }' \
        "$1" <build-clang/sources
}

check_shell() {
    find_sources -name '*.sh' -o -path ./tools/dev -o -path ./.ci/run | xargs -0 shellcheck
}

# run_linter CHECK PROGRAM
run_linter() {
    linter=$(command -v "$2-$LINTER_VERSION" || command -v "$2")
    if "$linter" --version | grep -q "version $LINTER_VERSION\."; then
        tally "$1" "$linter"
    elif "$1" "$linter"; then
        passed=$((passed + 1))
    else
        say "counted as skipped: the sources follow $2 $LINTER_VERSION, which is not installed"
        skipped=$((skipped + 1))
    fi
}

lint_adapters() {
    for language in go python node; do
        if prepare_linter "$language"; then
            tally "lint_$language"
        else
            skipped=$((skipped + 1))
        fi
    done
}

run_stage() {
    case $1 in
    gcc) { configure_tests gcc gcc && run_tests gcc; } || failed=$((failed + 1)) ;;
    speed) check_speed ;;
    clang) { configure_clang && run_tests clang; } || failed=$((failed + 1)) ;;
    format) run_linter check_format clang-format ;;
    tidy) run_linter check_tidy clang-tidy ;;
    shell) tally check_shell ;;
    fuzz)
        tally tools/dev fuzz --short
        tally python3 -B fuzz/tests/test_campaign.py
        ;;
    adapters) lint_adapters ;;
    esac
}

[ $# -gt 0 ] || set -- gcc speed clang format tidy shell fuzz adapters
for stage; do
    case $stage in
    gcc) want_program gcc gcc ;;
    speed) want_program gcc gcc && want_program valgrind valgrind ;;
    clang) want_program clang clang ;;
    format) want_program clang-format clang-format ;;
    tidy) want_program clang clang && want_program clang-tidy clang-tidy ;;
    shell) want_program shellcheck shellcheck ;;
    adapters) ;;
    fuzz) want_program afl-fuzz afl++ ;;
    *) die "unknown stage '$stage'; the stages are gcc, speed, clang, format, tidy, shell, fuzz and adapters" ;;
    esac
done
want_build_tools
want_program python3 python3
want_program g++ g++
want_program scdoc scdoc
want_program babeltrace2 babeltrace2
want_library cmocka libcmocka-dev
want_library json-c libjson-c-dev
install_wanted
case " $* " in
*" clang "* | *" tidy "*)
    want_sanitizer_runtime
    install_wanted
    ;;
esac

if [ -n "${FXTLINT_SAMPLES-}" ]; then
    FXTLINT_SAMPLES=$(CDPATH='' cd -- "$FXTLINT_SAMPLES" && pwd) || die "FXTLINT_SAMPLES is no folder"
fi
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"
unset CMOCKA_MESSAGE_OUTPUT
cd "$ROOT" || exit 2
for stage; do
    say "stage $stage"
    failed_before=$failed
    run_stage "$stage"
    [ "$failed" -eq "$failed_before" ] || say "stage $stage FAILED"
done
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
