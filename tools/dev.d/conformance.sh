# shellcheck shell=sh
# Test implementations and make the matrix: conformance [fxtlint|go|python|perfetto|perfetto-47|perfetto-52]...

IMPLEMENTATIONS='fxtlint go python perfetto perfetto-47 perfetto-52'
RUNNER=build-release/conformance/fxtconform
OUR_ADAPTERS=build-release/$ADAPTERS/fxtlint
RESULTS=$ADAPTER_BUILD/results
result_files=
status=0

# run_suite NAME reader|writer COMMAND...: only a failure of our own implementation sets the status.
run_suite() {
    result=$RESULTS/$1-$2
    case $1 in
    fxtlint) declaration=$OUR_ADAPTERS/declaration.json ;;
    perfetto-*) declaration=$ADAPTERS/perfetto/$2-${1#*-}.json ;;
    *) declaration=$ADAPTERS/$1/$2.json ;;
    esac
    mode=$2
    shift 2
    say "running the $mode cases on $*"
    suite_status=0
    # On a busy machine, a slow start must not pass for a hang.
    nice "$RUNNER" "$mode" --timeout 60 --declare "$declaration" --format json -o "$result.json" \
        -- "$@" >"$result.txt" || suite_status=$?
    [ "$suite_status" -le 1 ] || die "the runner failed"
    [ "$suite_status" -eq 0 ] || [ "$name" != fxtlint ] || status=1
    printf '%s.txt: %s\n' "$result" "$(tail -n 1 "$result.txt")"
    result_files="$result_files $result.json"
}

run_adapters() {
    case $1 in
    fxtlint)
        run_suite fxtlint reader "$OUR_ADAPTERS/fxt-reader-adapter"
        run_suite fxtlint writer "$OUR_ADAPTERS/fxt-writer-adapter"
        ;;
    go)
        prepare_go || return 0
        quietly in_go_module go build -trimpath -o "$ROOT/$ADAPTER_BUILD/go/" ./... ||
            die "the build of the Go adapters failed"
        run_suite go reader "$ADAPTER_BUILD/go/reader"
        run_suite go writer "$ADAPTER_BUILD/go/writer"
        ;;
    python)
        prepare_python || return 0
        run_suite python reader "$ADAPTER_BUILD/python/bin/python" "$ADAPTERS/python/reader.py"
        ;;
    perfetto)
        run_adapters perfetto-47
        run_adapters perfetto-52
        ;;
    perfetto-*)
        prepare_perfetto "${1#*-}" || return 0
        run_suite "$1" reader node "$ADAPTERS/perfetto/reader.js" "$PERFETTO_ENGINE"
        ;;
    esac
}

[ $# -gt 0 ] || set -- fxtlint go python perfetto
for name; do
    echo "$IMPLEMENTATIONS" | tr ' ' '\n' | grep -qxF -e "$name" ||
        die "unknown implementation '$name'; these exist: $IMPLEMENTATIONS"
done
build_release conformance/fxtconform "$ADAPTERS/fxtlint/fxt-reader-adapter" \
    "$ADAPTERS/fxtlint/fxt-writer-adapter"

cd "$ROOT" || exit 2
mkdir -p "$RESULTS"
for name; do
    run_adapters "$name"
done
[ -n "$result_files" ] || die "no adapter could run"
# shellcheck disable=SC2086 # one word for each file
"$RUNNER" report $result_files -o "$ADAPTER_BUILD/matrix.html"
echo "$ROOT/$ADAPTER_BUILD/matrix.html"
exit "$status"
