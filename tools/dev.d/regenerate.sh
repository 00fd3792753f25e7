# shellcheck shell=sh
# Rebuild the golden archives, the corpus and the text form's schema from their sources

want_program python3 python3
want_library json-c libjson-c-dev
want_build_tools
install_wanted
configure regenerate "${CC:-cc}" -Dtests=disabled -Djson=enabled || die "the build failed"
build regenerate tools/fxttool/fxttool golden/text/make-schema || die "the build failed"
exec python3 -B "$ROOT/tools/dev.d/lib/regenerate.py" "$@" \
    "$ROOT/build-regenerate/tools/fxttool/fxttool" "$ROOT/build-regenerate/golden/text/make-schema"
