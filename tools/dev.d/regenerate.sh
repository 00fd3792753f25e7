# shellcheck shell=sh
# Rebuild the golden archives, the corpus, the pinned findings, the schema and the fuzzing dictionary

want_program python3 python3
build_release tools/fxttool/fxttool golden/text/make-schema fuzz/make-dictionary \
    corpus/pinned/make-pinned
python3 -B "$ROOT/tools/dev.d/lib/regenerate.py" "$@" \
    "$ROOT/build-release/tools/fxttool/fxttool" "$ROOT/build-release/golden/text/make-schema" \
    "$ROOT/build-release/fuzz/make-dictionary"
exec "$ROOT/corpus/pinned/pin.sh" "$ROOT/build-release/corpus/pinned/make-pinned" "$@"
