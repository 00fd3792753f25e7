#!/bin/sh
# describe.sh PROGRAM FXTLINT: its help, the help of each command, and the rules, for table.awk to read.
set -eu
help=$("$1" --help)
printf '@command\n%s\n' "$help"
for command in $(printf '%s\n' "$help" | awk '/^  [a-z]+  / { print $1 }'); do
    echo "@command $command"
    "$1" "$command" --help
done
echo @rules
"$2" --list-rules
