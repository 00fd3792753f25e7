# shellcheck shell=sh
# Build fxtlint and run it: lint [OPTION...] FILE...

build_release tools/fxtlint/fxtlint
exec "$ROOT/build-release/tools/fxtlint/fxtlint" "$@"
