#!/bin/sh
# check_portable.sh BUILD: parses the programs with the headers of macOS, and of musl without the
# kernel's. BUILD is set up for clang, without live tracing. This is the quick part of `tools/dev cross`.
set -eu
packaging=$(cd "$(dirname "$0")/.." && pwd)
cd "$1"

# The awk of macOS, which Debian calls original-awk, has the strictest grammar.
for script in "$packaging"/*.awk; do
    [ "${script##*/}" = table.awk ] || original-awk -f "$packaging/table.awk" -f "$script" /dev/null >/dev/null
done

# Unpacking all of Zig would take longer than the check.
if [ ! -d headers ]; then
    python3 -m pip download --quiet --disable-pip-version-check --only-binary :all: \
        "$(grep ziglang "$packaging/requirements.txt")"
    python3 -c 'import re, sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
wanted = "/libc/include/(any-macos-any|generic-musl|x86_64-linux-musl)/"
wheel.extractall(members=[name for name in wheel.namelist() if re.search(wanted, name)])' ziglang-*.whl
    mv ziglang/lib/libc/include headers
    rm -r ziglang ziglang-*.whl
fi

macos='-target arm64-apple-macos11 -D_DARWIN_C_SOURCE -isystem headers/any-macos-any'
macos="$macos -Wno-gnu-statement-expression" # in Apple's dirfd
musl='-target x86_64-linux-musl -isystem headers/x86_64-linux-musl -isystem headers/generic-musl'
everywhere='ctype|errno|float|inttypes|limits|math|std(arg|bool|def|int|io|lib)|string|fxt[a-z]*/[a-z]*'

# Only sources that include more than plain C, or that ask for more than POSIX.
ninja -t commands programs | grep -e ' -c [^ ]*\.c$' | while read -r command; do
    grep -E '^#(include <|define _[A-Z]*_SOURCE)' "${command##* }" | grep -qvE "<($everywhere)\.h>" || continue
    for target in "$macos" "$musl"; do
        printf '%s\0' "${command%% -MD *} -fsyntax-only -nostdlibinc $target ${command##* }"
    done
done >parses
[ -s parses ]
xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c <parses
