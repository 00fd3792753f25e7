# shellcheck shell=sh
# Compare converted apitrace traces with apitrace's own dump: apitrace TRACE...

[ $# -gt 0 ] || die "usage: tools/dev apitrace TRACE..."
want_program apitrace apitrace
want_program python3 python3
build_release tools/fxttool/fxttool
exec python3 -B "$ROOT/tools/dev.d/lib/compare_apitrace.py" \
    "$ROOT/build-release/tools/fxttool/fxttool" "$@"
