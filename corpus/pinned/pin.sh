#!/bin/sh
# Usage: pin.sh MAKE_PINNED [--check [PART]]
# Writes the pinned files, or fails if one would change. A check takes one seeded part, or else the
# other files.
set -eu

make_pinned=$(readlink -f -- "$1")
mode=${2-}
cd "$(dirname -- "$0")/../.."

text_file=$(mktemp)
trap 'rm -f "$text_file"' EXIT

# For text that is too long to keep.
sum_of() {
    "$make_pinned" "$@" >"$text_file" && cksum <"$text_file"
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

if [ $# -gt 2 ]; then
    pin "seeded/sums/$3" sum_of seeded "$3"
    exit
fi
pin corpus "$make_pinned" text 'corpus/fxt/*.fxt'
pin fuzzed "$make_pinned" text 'fuzz/corpus/*.hex'
pin harmed "$make_pinned" harms golden/archives/showcase.fxt 'golden/archives/*-endian.fxt' \
    golden/archives/arguments-inline.fxt golden/archives/records-indexed.fxt
pin spliced sum_of splices 'fuzz/corpus/*.hex'
if [ "$mode" != --check ]; then
    for sum in corpus/pinned/seeded/sums/*.txt; do
        part=$(basename "$sum" .txt)
        pin "seeded/sums/$part" sum_of seeded "$part"
    done
fi
