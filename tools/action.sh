#!/bin/bash
# The step of action.yml, which sets the variables.
set -u

dev=$(dirname -- "$0")/dev
arguments=()

# add_option NAME VALUE: commas, spaces and line breaks all separate the items of a list.
add_option() {
    local IFS=$', \t\r\n' items
    read -r -d '' -a items <<<"$2"
    [ ${#items[@]} -eq 0 ] || arguments+=("--$1=${items[*]}")
}

refuse() {
    echo "::error::fxtlint: $1"
    exit 2
}

add_option target "$FXTLINT_TARGET"
add_option ignore "$FXTLINT_IGNORE"
add_option warn "$FXTLINT_WARN"
add_option error "$FXTLINT_ERROR"
add_option jobs "$FXTLINT_JOBS"
case $FXTLINT_STRICT in
true | True | TRUE) arguments+=(--strict) ;;
false | False | FALSE | '') ;;
*) refuse "the input 'strict' must be true or false" ;;
esac

# The runner does not enforce that an input is required.
[[ $FXTLINT_PATHS == *[![:space:]]* ]] || refuse "the input 'paths' must name a trace or a folder"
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

# save FORMAT FILE
save() {
    [ -z "$2" ] || { mkdir -p -- "$(dirname -- "$2")" && lint "$1" >"$2"; } || status=2
}

lint github
save sarif "$FXTLINT_SARIF_FILE"
save junit "$FXTLINT_JUNIT_FILE"
exit "$status"
