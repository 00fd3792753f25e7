# shellcheck shell=sh
# Compare the durations of fxttool stats with Perfetto's SQL: durations TRACE...

[ $# -ge 1 ] || die "usage: tools/dev durations TRACE..."
build_release tools/fxttool/fxttool
(cd "$ROOT" && prepare_perfetto) || exit 2
exec node "$ROOT/tools/fxttool/tests/perfetto_durations.js" "$ROOT/$ADAPTER_BUILD/perfetto" \
    "$ROOT/build-release/tools/fxttool/fxttool" "$@"
