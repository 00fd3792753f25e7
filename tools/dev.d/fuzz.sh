# shellcheck shell=sh
# Run a fuzzing campaign: fuzz [--minutes N] [--jobs N] [TARGET...]

want_program python3 python3
install_wanted
exec python3 -B "$ROOT/fuzz/campaign/main.py" "$@"
