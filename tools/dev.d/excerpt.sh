# shellcheck shell=sh
# Compare excerpts with the whole trace in Perfetto: excerpt TRACE [WINDOWS]

[ $# -eq 1 ] || [ $# -eq 2 ] || die "usage: tools/dev excerpt TRACE [WINDOWS]"
build_release tools/fxttool/fxttool
(cd "$ROOT" && prepare_perfetto) || exit 2
exec node "$ROOT/tools/fxttool/tests/perfetto_excerpt.js" "$ROOT/$ADAPTER_BUILD/perfetto" \
    "$ROOT/build-release/tools/fxttool/fxttool" "$@"
