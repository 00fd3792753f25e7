#!/bin/sh
# Usage: pin.sh MAKE_PINNED [--check]
# Writes the pinned files, or fails if one would change.
set -eu

make_pinned=$(readlink -f -- "$1")
mode=${2-}
cd "$(dirname -- "$0")/../.."

# pin NAME ARGUMENT...
pin() {
    file=corpus/pinned/$1.txt
    shift
    text=$("$make_pinned" "$@")
    if [ "$mode" != --check ]; then
        printf '%s\n' "$text" >"$file"
    elif ! printf '%s\n' "$text" | diff -u -F '^== ' "$file" -; then
        echo "If the change is intended, run: tools/dev regenerate" >&2
        exit 1
    fi
}

pin corpus text 'corpus/fxt/*.fxt'
pin fuzzed text 'fuzz/corpus/*.hex'
pin harmed harms golden/archives/showcase.fxt 'golden/archives/*-endian.fxt' \
    golden/archives/arguments-inline.fxt golden/archives/records-indexed.fxt
