# shellcheck shell=sh
# Time the check of CTF traces beside Babeltrace: ctf-speed [FOLDER... | --versions]

if [ "${1-}" = --versions ]; then
    want_program valgrind valgrind
else
    want_program babeltrace2 babeltrace2
fi
want_program python3 python3
build_release tools/fxtlint/fxtlint
exec python3 -B "$ROOT/tools/bench/ctf_speed.py" "$ROOT/build-release/tools/fxtlint/fxtlint" "$@"
