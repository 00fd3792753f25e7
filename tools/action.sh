#!/bin/bash
# The step of action.yml, which sets the variables.
# It also runs under bash 3.2, which macOS has.
set -u

tools=$(dirname -- "$0")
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

# add_switch NAME VALUE
add_switch() {
    case $2 in
    true | True | TRUE) arguments+=("--$1") ;;
    false | False | FALSE | '') ;;
    *) refuse "the input '$1' must be true or false" ;;
    esac
}

# add_lines PREFIX VALUE: only line breaks separate these, as a name may hold commas and spaces.
add_lines() {
    local line
    while IFS= read -r line; do
        line=${line%$'\r'}
        [ -z "$line" ] || arguments+=("$1$line")
    done <<<"$2"
}

add_option target "${FXTLINT_TARGET-}"
add_option ignore "${FXTLINT_IGNORE-}"
add_option warn "${FXTLINT_WARN-}"
add_option error "${FXTLINT_ERROR-}"
add_option jobs "${FXTLINT_JOBS-}"
add_switch strict "${FXTLINT_STRICT-}"
add_switch windowed "${FXTLINT_WINDOWED-}"
add_lines --require= "${FXTLINT_REQUIRE-}"
add_lines --forbid= "${FXTLINT_FORBID-}"
add_lines --max-duration= "${FXTLINT_MAX_DURATION-}"

# The runner does not enforce that an input is required.
[[ $FXTLINT_PATHS == *[![:space:]]* ]] || refuse "the input 'paths' must name a trace or a folder"
arguments+=(--)
add_lines "" "$FXTLINT_PATHS"

scratch=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/fxtlint-XXXXXX") || refuse "cannot make a folder"
trap 'rm -rf "$scratch"' EXIT
bash "$tools/packaging/download.sh" "$scratch" "${FXTLINT_SERVER-}" "${FXTLINT_REPOSITORY-}" "${FXTLINT_REF-}"
case $? in
0) fxtlint=("$scratch/bin/fxtlint") ;;
1) fxtlint=("$tools/dev" lint) ;;
*) exit 2 ;;
esac

status=0

# lint FORMAT: the highest status wins.
lint() {
    "${fxtlint[@]}" --format="$1" "${arguments[@]}"
    local result=$?
    status=$((result > status ? result : status))
}

# save FORMAT FILE
save() {
    [ -z "$2" ] || { mkdir -p -- "$(dirname -- "$2")" && lint "$1" >"$2"; } || status=2
}

lint github
save sarif "${FXTLINT_SARIF_FILE-}"
save junit "${FXTLINT_JUNIT_FILE-}"
exit "$status"
