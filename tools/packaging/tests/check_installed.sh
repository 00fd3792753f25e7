#!/bin/sh
# check_installed.sh PREFIX DOCS: uses a whole installation as its users would.
# shellcheck disable=SC2046,SC2086 # compilers and flags are several words
set -eu
prefix=$1 docs=$2
here=$(cd "$(dirname "$0")" && pwd)
libdir=$(dirname "$(find "$prefix" -name libfxtlint.a)")
programs='fxtlint fxttool fxtconform'
libraries='fxtlint fxtwriter fxttrace fxtmanager'
export PATH="$prefix/bin:$PATH" PKG_CONFIG_LIBDIR="$libdir/pkgconfig" LD_LIBRARY_PATH="$libdir" LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

# has TEXT FILE
has() {
    grep -qF -e "$1" "$2" || fail "no '$1' in $2: $(head -c 2000 "$2")"
}

# compile c|cpp ARGUMENT...
compile() {
    case $1 in
    c) compiler="${CC:-cc} -std=c11" ;;
    cpp) compiler="${CXX:-c++} -std=c++11" ;;
    esac
    shift
    $compiler -Wall -Wextra -Wpedantic -Werror ${CFLAGS-} "$@" ${LDFLAGS-}
}

# check_symbols LIBRARY PREFIXES [HOOK...]: it exports the hooks, the functions that its headers declare
# without a body, and nothing else.
check_symbols() {
    hooks=$(shift 2 && echo "$@")
    for header in "$prefix/include/$1"/*.h; do
        echo "#include <$1/${header##*/}>" | tee alone.c
        for language in c cpp; do
            cp alone.c "header.$language"
            compile $language $(pkg-config --cflags "$1") -c "header.$language"
        done
    done >all.c
    compile c $(pkg-config --cflags "$1") -E -P all.c | tr '\n' ' ' |
        sed -e :body -e 's/{[^{}]*}/@/' -e 't body' | tr ';@' '\n' | grep -vE 'typedef|static' |
        grep -oE "$1_[a-z_]+\\(" | tr -d '(' | sort >declared
    [ -s declared ] || fail "found no function in the headers of $1"
    nm -D --defined-only "$libdir/lib$1.so.0" | sed -n 's/^.* [^A] \([^@]*\).*/\1/p' | sort >exported
    printf '%s\n' $hooks $(cat declared) | sort | diff - exported || fail "lib$1.so does not export exactly its API"
    cp declared "$1.functions"
    readelf -d "$libdir/lib$1.so" >dynamic
    has "soname: [lib$1.so.0]" dynamic
    ! grep -E 'libz|libjson' dynamic || fail "lib$1.so needs more than libc"
    ! nm -g --defined-only "$libdir/lib$1.a" | grep -E ' [A-Z] ' | grep -vE " ($1_|$2_|_|LLVMFuzzerCustom)" ||
        fail "lib$1.a has names without its prefix"
}

check_consumers() {
    cp "$here/consumer.c" consumer.cpp
    compile c "$here/consumer.c" -o shared $(pkg-config --cflags --libs fxtlint fxtwriter)
    compile cpp consumer.cpp -o from-cpp $(pkg-config --cflags --libs fxtlint fxtwriter)
    compile c "$here/consumer.c" -o static -Wl,-Bstatic \
        $(pkg-config --static --cflags --libs fxtlint fxtwriter) -Wl,-Bdynamic
    readelf -d shared >dynamic
    has libfxtlint.so.0 dynamic
    ./shared >trace.fxt
    ./from-cpp | cmp - trace.fxt
    LD_LIBRARY_PATH='' ./static | cmp - trace.fxt
}

# With every function in use, each pair of static libraries links in both orders. Only the manager's
# repeats names of the others, so those also link as whole archives.
check_static_pairs() {
    echo 'int main(void) { return 0; }' >empty.c
    compile c -c empty.c
    for first in $libraries; do
        for second in $libraries; do
            [ "$first" != "$second" ] || continue
            compile c empty.o -o pair $(sed 's/^/-Wl,-u,/' "$first.functions" "$second.functions") \
                "$libdir/lib$first.a" "$libdir/lib$second.a" -pthread ||
                fail "lib$first.a does not link before lib$second.a"
        done
    done
    compile c empty.o -o whole -Wl,--whole-archive "$libdir/libfxtlint.a" "$libdir/libfxtwriter.a" \
        "$libdir/libfxttrace.a" -Wl,--no-whole-archive -pthread
}

check_examples() {
    awk '/^```/ { out = "" } out { print >out }
         /^```(c|cpp)$/ { out = "example-" NR "." substr($0, 4) }' "$docs"/*.md
    for example in example-*; do
        grep -q '^int main(' "$example" && link=$(pkg-config --libs $libraries) || link=-c
        compile "${example##*.}" "$example" $(pkg-config --cflags $libraries) $link ||
            fail "an example of the manual does not build: $(head -n 20 "$example")"
    done
}

# The manual's target, built as the manual says.
check_fuzzing() {
    data=$prefix/share/fxtlint/fuzz
    for variable in dictionary seeds library; do
        path=$(PKG_CONFIG_SYSROOT_DIR='' pkg-config --variable=$variable fxtfuzz)
        [ -e "${PKG_CONFIG_SYSROOT_DIR-}$path" ] || fail "fxtfuzz.pc names $path, which is not there"
    done
    fxtlint "$data/seeds"
    case ${CC-}:${CFLAGS-}${LDFLAGS-} in
    *clang*:* | *:) ;;
    *) return ;; # the library was built for another compiler's runtime
    esac
    awk '/^```/ { on = 0 } on; /^```c$/ { on = 1 }' "$docs/fuzzing-engines.md" >target.c
    printf '#include <stddef.h>\nvoid read_trace(const unsigned char *d, size_t n) {}\n' >reader.c
    if ! clang -fsanitize=fuzzer target.c reader.c -o plain 2>/dev/null; then
        echo 'skipped the libFuzzer target: no clang with libFuzzer'
        return
    fi
    clang -fsanitize=fuzzer ${CFLAGS-} target.c reader.c $(pkg-config --libs fxtfuzz) -o fuzz ${LDFLAGS-}
    mkdir corpus
    LD_LIBRARY_PATH='' ./fuzz -seed=1 -runs=2000 -dict="$data/fxt.dict" corpus "$data/seeds" 2>log ||
        fail "the libFuzzer target failed: $(tail log)"
    has 'found LLVMFuzzerCustomMutator' log
}

check_programs() {
    fxtlint --strict trace.fxt
    fxttool dump trace.fxt | fxttool encode -o again.fxt.zst
    fxttool cut again.fxt.zst --from 1us --to 2us -o part.fxt.gz
    fxttool stats part.fxt.gz >summary
    has 'from 1us to 2us' summary
    head -c $(($(wc -c <trace.fxt) - 4)) trace.fxt >cut.fxt
    fxtlint cut.fxt >report && fail "fxtlint passed a cut trace"
    has truncated report
    fxttool recover cut.fxt -o recovered.fxt || [ $? -eq 1 ]
    fxtlint recovered.fxt
    fxtconform reader --case basic -- fxttool dump -
}

# Every option in the help of a program, or of one of its commands, is in each file about it.
check_documents() {
    sed 's/\\-/-/g' "$prefix/share/man/man1/$1.1" >page
    sed 's/ -l / --/' "$prefix/share/fish/vendor_completions.d/$1.fish" >fish
    for command in '' $("$1" --help | awk '/^  [a-z]/ { print $1 }'); do
        options=$("$1" $command --help | awk '/^ +-/ { print $1 ~ /^--/ ? $1 : $2 }' | xargs)
        for word in $command $options; do
            for file in page fish "$prefix/share/zsh/site-functions/_$1"; do
                has "$word" "$file"
            done
        done
        offers "$options" "$1" $command --
    done
}

# offers WORDS PROGRAM ARGUMENT...: what bash completes the last argument to.
offers() {
    wanted=$1
    shift
    # shellcheck disable=SC2016 # bash expands these
    found=$(bash -c '. "$0/$1"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); "_$1"; echo "${COMPREPLY[*]}"' \
        "$prefix/share/bash-completion/completions" "$@")
    [ "$found" = "$wanted" ] || fail "bash completes '$*' to '$found', not '$wanted'"
}

check_symbols fxtlint fxl
check_symbols fxtwriter fxw
check_symbols fxttrace 'fx[bp]'
check_symbols fxtmanager 'fx[blm]_|fxtlint'
check_symbols fxtfuzz afl_custom LLVMFuzzerCustomCrossOver LLVMFuzzerCustomMutator \
    afl_custom_deinit afl_custom_fuzz afl_custom_init
check_consumers
check_static_pairs
check_examples
check_fuzzing
check_programs
for program in $programs; do
    [ "$(command -v "$program")" = "$prefix/bin/$program" ] || fail "$program is not installed"
    check_documents "$program"
done
offers stats fxttool st
offers '--declare' fxtconform reader --dec
offers '--replay' fxtconform fuzz reader --rep
offers 'text json' fxttool stats --format ''
offers 'fuchsia-cpp fuchsia-rust' fxtlint --target fuchsia
offers 'undefined-string' fxtlint --ignore = undefined-s
offers 'undefined-string' fxttool reduce --rule undefined-s
offers '' fxttool cut -o ''
