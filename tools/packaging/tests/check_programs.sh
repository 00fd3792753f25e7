#!/bin/sh
# check_programs.sh [gz|zst|snappy|brotli]...: the three programs on PATH do their main jobs, and
# know those kinds of compression. It also runs on macOS.
set -eu
source=$(cd "$(dirname "$0")/../../.." && pwd)
clean=$source/golden/archives/showcase.fxt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# gives STATUS TEXT COMMAND...
gives() {
    wanted=$1 text=$2
    shift 2
    status=0
    "$@" >output 2>&1 || status=$?
    [ "$status" -eq "$wanted" ] && grep -q -e "$text" output && return
    echo "FAILED: '$*' gave status $status, not $wanted and '$text':" >&2
    tail -n 20 output >&2
    exit 1
}

gives 0 ' 0 errors' fxtlint --strict --require frame "$clean"
gives 1 'error.undefined-string' fxtlint --jobs 2 "$source"/corpus/fxt/error-undefined-*.fxt
gives 1 'perfetto-large-record' fxtlint --strict --target perfetto "$source/corpus/targets/warning-perfetto-large-record.fxt"

fxttool dump "$clean" >text
fxttool encode text -o again.fxt
cmp again.fxt "$clean"
fxttool dump "$clean" -o /dev/stdout >text-again
cmp text text-again
gives 0 frame fxttool stats "$clean"
gives 0 traceEvents fxttool convert --to chrome "$clean" -o -
head -c $(($(wc -c <"$clean") - 4)) "$clean" >torn.fxt
gives 1 truncated fxtlint torn.fxt
gives 1 '' fxttool recover torn.fxt -o recovered.fxt
gives 0 ' 0 errors' fxtlint recovered.fxt

gives 0 '^1 passed' fxtconform reader --case basic/instant -- fxttool dump -
gives 1 '^0 passed' fxtconform reader --case basic/instant --format json -o results.json -- true
gives 0 '^1 passed' fxtconform writer --case basic/instant -- fxttool encode - -o -
gives 0 '^5 passed' fxtconform fuzz reader --runs 5 --seed 1 --data found -- fxttool dump -
gives 0 basic/instant fxtconform report results.json

# Long enough for the thread that reads ahead.
cp "$clean" long.fxt
while [ "$(wc -c <long.fxt)" -lt 4000000 ]; do
    cat long.fxt long.fxt >longer.fxt
    mv longer.fxt long.fxt
done
mkfifo pipe
cat long.fxt >pipe &
gives 0 ' 0 errors' fxtlint pipe

for kind; do
    case $kind in
    gz | zst)
        gives 0 '' fxttool recover long.fxt -o "long.fxt.$kind"
        [ "$(wc -c <"long.fxt.$kind")" -lt 2000000 ]
        gives 0 ' 0 errors' fxtlint "long.fxt.$kind"
        ;;
    *)
        gives 0 ' 0 errors' fxtlint "$source/corpus/apitrace/clean-$kind.trace"
        gives 1 corrupt-compression fxtlint "$source/corpus/apitrace/error-corrupt-compression-$kind.trace"
        ;;
    esac
done
