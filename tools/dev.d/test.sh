# shellcheck shell=sh
# Run the tests and the linters, or some stages: test [STAGE...]

# Each release of clang-format and clang-tidy judges differently; the sources follow this one.
LINTER_VERSION=14

STAGES='gcc release speed clang msan 32-bit portable web format tidy shell javascript campaign adapters'
# It needs one more build, so it runs only if it is named.
LONG_STAGES=fuzz

# find_sources FIND_TEST...: prints paths, each ended by NUL.
find_sources() {
    find . \( -name .git -o -path ./build -o -path './build-*' \) -prune -o -type f \( "$@" \) -print0
}

configure_tests() {
    configure "$@" -Dwerror=true -Dtests=enabled -Dzlib=enabled -Dzstd=enabled -Dsnappy=enabled \
        -Dbrotli=enabled
}

configure_clang() {
    configure_tests clang clang -Doptimization=1 -Ddebug=false -Db_sanitize=address,undefined \
        -Db_lundef=false -Dc_args='-gline-tables-only -fno-sanitize-recover=all'
}

# build_and_test NAME
build_and_test() {
    build_with_tests "$1" && run_tests "$1"
}

check_release() {
    configure_tests gcc gcc && build gcc installed || return
    destination=$ROOT/build-gcc/release-check
    rm -rf "$destination"
    quietly meson install -C build-gcc --no-rebuild --destdir "$destination" || return
    tally python3 -B tools/releases/main.py check "$destination/usr/local"
    tally python3 -B tools/releases/tests/test_check.py "$destination/usr/local"
}

# MemorySanitizer raises false alarms in libraries that were built without it, cmocka among them. So
# the build leaves those out, as the fuzzers' does, and the tests are the fuzz targets on their seeds.
check_msan() {
    configure msan clang -Doptimization=0 -Ddebug=false -Dwerror=true -Db_sanitize=memory \
        -Db_lundef=false -Dc_args=-gline-tables-only -Dtests=enabled --auto-features=disabled \
        -Dlive_tracing=enabled &&
        build msan installed fuzzers || return
    # The target "long" runs the code of "lint", and would take longer than all the others.
    # shellcheck disable=SC2046 # one word for each test
    run_tests msan $(cd build-msan/fuzz && find . -maxdepth 1 -type f -name 'fuzz-*' ! -name fuzz-long |
        cut -c 3-)
}

# Without optimisation the build takes least time, but framing_work takes as long as all other tests.
check_32_bit() {
    describe_target i386
    build_target -Doptimization=0 && test_target framing_work
}

check_portable() {
    configure portable clang -Dwerror=true -Dbuildtype=plain --auto-features=disabled &&
        tally tools/packaging/tests/check_portable.sh build-portable
}

check_speed() {
    if ! grep -qsw avx2 /proc/cpuinfo; then
        say "counted as skipped: the instruction budgets are for x86-64 with AVX2"
        skipped=$((skipped + 1))
    elif configure_tests gcc gcc && build gcc tools/fxtlint/fxtlint tools/fxttool/fxttool \
        tools/bench/make-workload tools/bench/read-records tools/bench/bench-writers \
        tools/bench/bench-live; then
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
    python3 tools/dev.d/lib/tidy_database.py build-clang >build-clang/sources || return
    # The analyser takes most of the time, and every path of a test runs under the sanitizers anyway.
    # shellcheck disable=SC2016 # the inner shell expands these
    xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c \
        'case ${1#"$(pwd -P)"} in */tests/*) less="--checks=-clang-analyzer-*" ;; *) less= ;; esac
        report=$("$0" --quiet ${less:+"$less"} -p build-clang/tidy "$1" 2>&1) ||
            { printf "%s\n" "$report"; exit 1; }' \
        "$1" <build-clang/sources
}

check_shell() {
    find_sources -name '*.sh' -o -path ./tools/dev -o -path ./.ci/run | xargs -0 shellcheck
}

# eslint finds its configuration's packages beside it, so both go into the build folder.
check_javascript() {
    install_node_packages tools/dev.d/eslint eslint && cp tools/dev.d/eslint/eslint.config.js build-eslint || return
    tally build-eslint/node_modules/.bin/eslint --config build-eslint/eslint.config.js --max-warnings 0 .
    for project in tools/web/page tools/web/page/worker; do
        tally build-eslint/node_modules/.bin/tsc --project "$project"
    done
}

check_web() {
    if ! has_browser; then
        say "counted as skipped: there is no chromium on PATH, and CHROMIUM names none"
        skipped=$((skipped + 1))
        return
    fi
    configure_tests gcc gcc && prepare_page_tests gcc || return
    # The corpus mostly waits for the browser, so the other tests run beside it.
    quietly node tools/web/tests/corpus.test.js &
    tally quietly node tools/web/tests/inputs.test.js
    tally quietly node tools/web/tests/use.test.js
    tally wait $!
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
    for language in go python; do
        if prepare_linter "$language"; then
            tally "lint_$language"
        else
            skipped=$((skipped + 1))
        fi
    done
}

check() {
    case $1 in
    gcc) configure_tests gcc gcc && build_and_test gcc ;;
    release) check_release ;;
    speed) check_speed ;;
    clang) configure_clang && build_and_test clang ;;
    msan) check_msan ;;
    32-bit) check_32_bit ;;
    portable) check_portable ;;
    web) check_web ;;
    format) run_linter check_format clang-format ;;
    tidy) run_linter check_tidy clang-tidy ;;
    shell) tally check_shell ;;
    javascript) check_javascript ;;
    campaign) tally python3 -B fuzz/tests/test_campaign.py ;;
    fuzz) tally tools/dev fuzz --short ;;
    adapters) lint_adapters ;;
    esac
}

# shellcheck disable=SC2086 # one word for each stage
[ $# -gt 0 ] || set -- $STAGES
for stage; do
    case $stage in
    gcc) want_program gcc gcc ;;
    release) want_release_tools ;;
    speed) want_program gcc gcc && want_program valgrind valgrind ;;
    clang | msan) want_program clang clang ;;
    32-bit) describe_target i386 && want_target_tools ;;
    portable)
        want_program clang clang && want_program original-awk original-awk && want_certificates
        python3 -c 'import pip' 2>/dev/null || want_package python3-pip
        ;;
    web) want_program gcc gcc && want_page_tools && want_browser ;;
    format) want_program clang-format clang-format ;;
    tidy) want_program clang clang && want_program clang-tidy clang-tidy ;;
    shell) want_program shellcheck shellcheck ;;
    javascript) want_node ;;
    campaign | fuzz) want_program clang clang && want_program afl-fuzz afl++ ;;
    adapters) want_adapter_linters ;;
    *) die "unknown stage '$stage'; the stages are: $STAGES $LONG_STAGES" ;;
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
*" clang "* | *" msan "* | *" tidy "* | *" campaign "*)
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
    run_stage "$stage" check "$stage"
done
print_totals
