# shellcheck shell=sh
# Messages and builds. Nothing here reads standard input or writes standard output.

say() {
    printf 'tools/dev: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 2
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    quiet_output=$("$@" </dev/null 2>&1) && return
    printf '%s\n' "$quiet_output" >&2
    return 1
}

# configure NAME COMPILER [MESON_OPTION...]: sets up build-NAME, unless it has these options already.
configure() (
    folder=$ROOT/build-$1
    compiler=$2
    shift 2
    settings="$ROOT $compiler $*"
    [ "$(cat "$folder/dev-settings" 2>/dev/null)" != "$settings" ] || exit 0
    case $(meson --version) in
    0.[0-5]?.* | 0.60.*) die "meson $(meson --version) is too old; install 0.61 or later: pipx install meson" ;;
    esac
    say "building in $folder"
    rm -rf "$folder"
    [ "$compiler" != clang ] || export CXX=clang++
    quietly env CC="$compiler" meson setup "$@" "$folder" "$ROOT" || exit
    printf '%s\n' "$settings" >"$folder/dev-settings"
)

# build NAME [TARGET...]: brings build-NAME up to date.
build() (
    folder=$ROOT/build-$1
    shift
    quietly ninja -C "$folder" "$@"
)

# build_with_tests NAME: meson 0.61 has no target for what the tests need, and counts that among all.
build_with_tests() {
    if grep -q '^build meson-test-prereq:' "$ROOT/build-$1/build.ninja"; then
        build "$1" all meson-test-prereq
    else
        build "$1"
    fi
}

# build_release [TARGET...]: the optimised build in build-release, which needs no test packages.
# Commands that start together take turns.
build_release() (
    if command -v flock >/dev/null; then
        exec 9<"$ROOT/meson.build"
        flock 9
    fi
    want_build_tools
    install_wanted
    configure release "${CC:-cc}" -Doptimization=2 -Dtests=disabled -Dzlib=enabled -Dzstd=enabled \
        -Dbrotli=enabled &&
        build release "$@" && exit
    die "the build failed"
)
