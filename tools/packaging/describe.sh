#!/bin/sh
# describe.sh PROGRAM: its commands and options as a table, from what the program itself says.
#   command  COMMAND  USAGE  SUMMARY                       COMMAND is empty for the program
#   option   COMMAND  NAME   HELP  LETTER  VALUE  CHOICES
set -eu
program=$1
tab=$(printf '\t')

# choices COMMAND OPTION VALUE. The program lists them as it refuses a value; --help keeps it from
# doing anything if it takes the value.
choices() {
    if [ "$3" = RULE ]; then
        "$program" --list-rules | sed -n 's/^\([a-z][a-z0-9-]*\)  .*/\1/p'
    else
        "$program" ${1:+"$1"} "--$2=?" --help 2>&1 </dev/null |
            sed -En "s/.* takes (([a-z0-9-]+, )*[a-z0-9-]+) or ([a-z0-9-]+), not '\?'\$/\1, \3/p"
    fi | tr -s ', \n' ' ' | sed 's/ $//'
}

# describe COMMAND SUMMARY
describe() {
    help=$("$program" ${1:+"$1"} --help)
    printf 'command\t%s\t%s\t%s\n' "$1" "$(printf '%s\n' "$help" | sed -n '1s/^Usage: //p')" "$2"
    printf '%s\n' "$help" |
        sed -En "s/^  (-(.),|   ) --([a-z0-9-]+)( ([^ ]+))?  +(.*)/\3$tab\6$tab=\2$tab\5/p" |
        while IFS=$tab read -r name text letter value; do
            printf 'option\t%s\t%s\t%s\t%s\t%s\t%s\n' "$1" "$name" "$text" "${letter#=}" "$value" \
                "${value:+$(choices "$1" "$name" "$value")}"
        done
}

describe '' ''
printf '%s\n' "$help" | sed -En 's/^  ([a-z]+)  +/\1 /p' | while read -r command summary; do
    describe "$command" "$summary"
done
