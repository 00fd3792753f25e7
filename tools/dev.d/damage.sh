# shellcheck shell=sh
# Measure recovery against the truth: damage [--trials N] [--seed N] [OPTION...] [TRACE...]

build_release tools/damage/damage || exit
exec "$ROOT/build-release/tools/damage/damage" "$@"
