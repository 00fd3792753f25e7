# shellcheck shell=sh
# Runs tests and counts their results.

passed=0
failed=0
skipped=0

# tally COMMAND...: counts the command as one test.
tally() {
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
    fi
}

# run_tests NAME [MESON_TEST_OPTION...]: counts each case in build-NAME, which must be built.
run_tests() {
    test_folder=$ROOT/build-$1
    shift
    results=$test_folder/meson-logs/testlog.json
    rm -f "$results"
    meson_status=0
    meson test -C "$test_folder" --no-rebuild --print-errorlogs --timeout-multiplier 4 "$@" ||
        meson_status=$?
    counts=$(python3 "$ROOT/tools/dev.d/lib/count_results.py" "$results") || return
    # shellcheck disable=SC2086 # three numbers
    set -- $counts
    passed=$((passed + $1))
    failed=$((failed + $2))
    skipped=$((skipped + $3))
    [ "$meson_status" -eq 0 ] || [ "$2" -gt 0 ]
}

# run_stage NAME COMMAND...: the command counts its own tests. If it fails, that is one more failure.
run_stage() {
    stage_name=$1
    shift
    say "stage $stage_name"
    failed_before=$failed
    stage_start=$(date +%s)
    "$@" || failed=$((failed + 1))
    [ "$failed" -eq "$failed_before" ] && outcome=passed || outcome=FAILED
    say "stage $stage_name $outcome in $(($(date +%s) - stage_start)) s"
}

print_totals() {
    echo "$passed passed, $failed failed, $skipped skipped"
    [ "$failed" -eq 0 ]
}
