#!/bin/sh
# Usage: pin.sh MAKE_PINNED [--check]
# Writes the pinned files, or fails if one would change.
set -eu

make_pinned=$(readlink -f -- "$1")
mode=${2-}
cd "$(dirname -- "$0")/../.."

# The text of the variants is too long to keep.
sum_of_splices() {
    splices=$("$make_pinned" splices 'fuzz/corpus/*.hex') && printf '%s\n' "$splices" | cksum
}

# pin NAME COMMAND...
pin() {
    file=corpus/pinned/$1.txt
    shift
    text=$("$@")
    if [ "$mode" != --check ]; then
        printf '%s\n' "$text" >"$file"
    elif ! printf '%s\n' "$text" | diff -u -F '^== ' "$file" -; then
        echo "If the change is intended, run: tools/dev regenerate" >&2
        exit 1
    fi
}

pin corpus "$make_pinned" text 'corpus/fxt/*.fxt'
pin fuzzed "$make_pinned" text 'fuzz/corpus/*.hex'
pin harmed "$make_pinned" harms golden/archives/showcase.fxt 'golden/archives/*-endian.fxt' \
    golden/archives/arguments-inline.fxt golden/archives/records-indexed.fxt
pin spliced sum_of_splices
