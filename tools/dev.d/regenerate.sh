# shellcheck shell=sh
# Rebuild the golden archives, the corpus, the text form's schema and the fuzzing dictionary

want_program python3 python3
build_release tools/fxttool/fxttool golden/text/make-schema fuzz/make-dictionary
exec python3 -B "$ROOT/tools/dev.d/lib/regenerate.py" "$@" \
    "$ROOT/build-release/tools/fxttool/fxttool" "$ROOT/build-release/golden/text/make-schema" \
    "$ROOT/build-release/fuzz/make-dictionary"
