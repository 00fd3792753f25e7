#!/bin/bash
# The step of action.yml, which sets the variables.
set -u

dev=$(dirname -- "$0")/dev
arguments=()

# add_option NAME VALUE: a list may have spaces and line breaks beside its commas.
add_option() {
    local value=${2//[[:space:]]/}
    [ -z "$value" ] || arguments+=("--$1=$value")
}

add_option target "$FXTLINT_TARGET"
add_option ignore "$FXTLINT_IGNORE"
add_option warn "$FXTLINT_WARN"
add_option error "$FXTLINT_ERROR"
add_option jobs "$FXTLINT_JOBS"
case $FXTLINT_STRICT in
true) arguments+=(--strict) ;;
false | '') ;;
*)
    echo "::error::fxtlint: the input 'strict' must be true or false"
    exit 2
    ;;
esac

arguments+=(--)
while IFS= read -r path; do
    path=${path%$'\r'}
    [ -z "$path" ] || arguments+=("$path")
done <<<"$FXTLINT_PATHS"

status=0

# lint FORMAT: the highest status wins.
lint() {
    "$dev" lint --format="$1" "${arguments[@]}"
    local result=$?
    status=$((result > status ? result : status))
}

lint github
[ -z "$FXTLINT_SARIF_FILE" ] || lint sarif >"$FXTLINT_SARIF_FILE" || status=2
[ -z "$FXTLINT_JUNIT_FILE" ] || lint junit >"$FXTLINT_JUNIT_FILE" || status=2
exit "$status"
