#!/bin/sh
# Usage: test_header.sh c|c++ COMPILER...
# The header is quiet under strict warnings, and what would run wrongly does not compile.
# shellcheck disable=SC2086 # the compiler and its flags are lists of words
set -eu
language=$1
shift
here=$(dirname "$0")
flags="-x $language -fsyntax-only -I$here -I$here/../include"
strict='-Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wvla -Wredundant-decls'
header='#include <fxttrace/trace.h>'

compiles() {
    text=$1
    shift
    printf '%s\n' "$text" | "$@" $flags -
}

# The near miss shows that nothing else is wrong with the text.
refuses() {
    start="$header
void f(int x, const char *s) {"
    compiles "$start $2 }" $compiler
    if compiles "$start $1 }" $compiler 2>/dev/null; then
        echo "this should not compile: $1" >&2
        exit 1
    fi
}

uses='#include "every_macro.h"
static const char category[] = "array";
void f(int x);
void f(int x) {
    every_macro();
    FXTTRACE_DURATION(category, "a"); FXTTRACE_DURATION(category, "on the same line");
    if (x) FXTTRACE_INSTANT(category, "b"); else FXTTRACE_INSTANT(category, "c");
    switch (x) { case 1: FXTTRACE_BEGIN("a", "b"); break; default: { FXTTRACE_DURATION("a", "b"); } }
}'

compiler=$*
if [ "$language" = c ]; then
    compiles "$uses" $compiler -std=c11 $strict
else
    for standard in c++11 c++20; do
        compiles "struct local { ~local(); };
inline local &declares_dso_handle() { static local one; return one; }
extern \"C\" {
$header
}
$uses
template <class T> void g(T v) {
    [=] { FXTTRACE_DURATION(\"a\", __func__, FXTTRACE_INT32(\"v\", v)); }();
}
template void g(int);" $compiler -std=$standard $strict -Wold-style-cast
    done
fi

scope='FXTTRACE_DURATION("a", "b");'
refuses "if (x) $scope" "if (x) { $scope }"
refuses "if (x) goto out; $scope out:;" "if (x) goto out; { $scope } out:;"
refuses "switch (x) { case 1:; $scope case 2:; }" "switch (x) { case 1: { $scope } case 2:; }"
refuses 'FXTTRACE_INSTANT("a", s);' 'FXTTRACE_INSTANT("a", "s");'
refuses 'FXTTRACE_INSTANT_DYNAMIC(s, s);' 'FXTTRACE_INSTANT_DYNAMIC("a", s);'

# Compiled out, it links without the library, evaluates nothing, and leaves no text behind.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
printf '%s\n' "$uses"'
int main(void) {
    int calls = 0, only_traced = 1;
    FXTTRACE_DURATION_DYNAMIC("a", ++calls ? "left behind" : "", FXTTRACE_INT32("n", only_traced));
    FXTTRACE_FLOW_END("left behind", "b", ++calls != 0, FXTTRACE_INT32("left behind", ++calls));
    f(1);
    fxttrace_name_thread("main");
    return calls != 0 || fxttrace_alert("a") || fxttrace_describe_category("a", "b");
}' | $compiler -x "$language" -I"$here" -I"$here/../include" $strict -DFXTTRACE_DISABLE -o "$folder/off" -
"$folder/off"
! grep -q 'left behind' "$folder/off"
