# shellcheck shell=sh
# Count the planted bugs that the conformance cases or fuzzing find: planted [--fuzz] [reader|writer] [NAME...]

PLANTED=conformance/planted

want_build_tools
want_library json-c libjson-c-dev
want_program python3 python3
install_wanted
{ configure planted "${CC:-cc}" -Dtests=disabled -Djson=enabled &&
    build planted conformance/fxtconform "$PLANTED/plain-reader" "$PLANTED/plain-writer"; } ||
    die "the build failed"
exec python3 -B "$ROOT/$PLANTED/count.py" --runner "$ROOT/build-planted/conformance/fxtconform" \
    --adapters "$ROOT/build-planted/$PLANTED" "$@"
