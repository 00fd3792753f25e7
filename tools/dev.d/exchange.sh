# shellcheck shell=sh
# Compare merged and converted traces with their sources in Perfetto: exchange TRACE...

[ $# -ge 1 ] || die "usage: tools/dev exchange TRACE..."
build_release tools/fxttool/fxttool
(cd "$ROOT" && prepare_perfetto) || exit 2
exec node "$ROOT/tools/fxttool/tests/perfetto_exchange.js" "$ROOT/$ADAPTER_BUILD/perfetto" \
    "$ROOT/build-release/tools/fxttool/fxttool" "$@"
