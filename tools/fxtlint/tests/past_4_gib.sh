#!/bin/sh
# past_4_gib.sh FXTLINT...: checks that offsets past 4 GiB come out right. The file is sparse.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trace=$work/trace.fxt

# words NUMBER...: appends little-endian words.
words() {
    for word; do
        for shift in 0 8 16 24 32 40 48 56; do
            printf '%b' "\\0$(printf %o $((word >> shift & 255)))"
        done
    done >>"$trace"
}

# The magic, then a large blob without metadata: header, names, length and payload.
payload=$(((1 << 32) + 4096))
words 0x0016547846040010 $((1 << 40 | (3 + payload / 8) << 4 | 15)) 0 $payload
end=$((32 + payload))
dd if=/dev/null of="$trace" bs=1 seek=$end 2>/dev/null
# Instants with an inline thread. The ninth names string 9, which is not defined.
for name in 0 0 0 0 0 0 0 0 9 0 0 0 0 0 0 0 0; do
    words $((name << 48 | 0x44)) 1000 1 2
done
fault=$((end + 8 * 32))
status=0
"$@" --format json "$trace" >"$work/report" || status=$?
for text in '"records": 19,' '"errors": 1,' '"warnings": 0,' '"undefined-string"' \
    "\"record\": $fault," "\"offset\": $fault,"; do
    if [ "$status" -ne 1 ] || ! grep -qF "$text" "$work/report"; then
        printf 'expected status 1 and %s, got status %s and:\n' "$text" "$status"
        cat "$work/report"
        exit 1
    fi
done
echo "the fault at byte $fault is found"
