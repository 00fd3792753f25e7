# shellcheck shell=sh
# Rebuild the golden archives, the corpus, the text form's schema and the fuzzing dictionary

want_program python3 python3
want_library json-c libjson-c-dev
want_build_tools
install_wanted
configure regenerate "${CC:-cc}" -Dtests=disabled -Djson=enabled || die "the build failed"
build regenerate tools/fxttool/fxttool golden/text/make-schema fuzz/make-dictionary ||
    die "the build failed"
exec python3 -B "$ROOT/tools/dev.d/lib/regenerate.py" "$@" \
    "$ROOT/build-regenerate/tools/fxttool/fxttool" "$ROOT/build-regenerate/golden/text/make-schema" \
    "$ROOT/build-regenerate/fuzz/make-dictionary"
