# shellcheck shell=sh
# Run the gate for speed of docs/ci.md on its example, as it is, slower and empty: check-gate [ROUNDS]

want_program python3 python3
want_program pkg-config pkg-config
build_release tools/fxtlint/fxtlint tools/fxttool/fxttool golden/trace/libfxttrace.a
exec python3 -B "$ROOT/tools/dev.d/lib/check_gate.py" "$ROOT/build-release" "${1-10}"
