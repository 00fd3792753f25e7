# shellcheck shell=sh
# Measure recovery against the truth: damage [ctf] [--trials N] [--seed N] [OPTION...] [TRACE...]

if [ "${1-}" = ctf ]; then
    shift
    build_release tools/damage/ctf/damage-ctf || exit
    exec "$ROOT/build-release/tools/damage/ctf/damage-ctf" "$@"
fi
build_release tools/damage/damage || exit
exec "$ROOT/build-release/tools/damage/damage" "$@"
