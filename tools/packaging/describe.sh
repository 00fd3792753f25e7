#!/bin/sh
# describe.sh PROGRAM: its help, the help of each command, and its rules, for table.awk to read.
set -eu
help=$("$1" --help)
printf '@command\n%s\n' "$help"
for command in $(printf '%s\n' "$help" | awk '/^  [a-z]+  / { print $1 }'); do
    echo "@command $command"
    "$1" "$command" --help
done
case $help in *--list-rules*)
    echo @rules
    "$1" --list-rules
    ;;
esac
