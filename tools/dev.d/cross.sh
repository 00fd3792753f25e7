# shellcheck shell=sh
# Build for other processors and systems, and test what can run here: cross [TARGET...]
# shellcheck disable=SC2154 # describe_platform sets them

# shellcheck source=/dev/null
. "$ROOT/tools/packaging/platforms.sh"

TARGETS='s390x, armhf, i386, musl, linux-x86_64, linux-aarch64, macos-x86_64 and macos-arm64'

check_processor() {
    build_target -Doptimization=2 && test_target
}

# build_bare NAME COMPILER [MESON_OPTION...]: all that is installed, without other libraries.
build_bare() {
    configure "$@" -Dwerror=true -Dbuildtype=plain -Dtests=disabled -Djson=disabled -Dzlib=disabled \
        -Dzstd=disabled -Dsnappy=disabled -Dbrotli=disabled && build "$1" installed
}

# Debian's musl-gcc sees no kernel headers, and its threads have musl's small stacks.
check_musl() {
    build_bare musl musl-gcc -Ddefault_library=static -Dc_link_args=-static || return
    folder=$ROOT/build-musl
    set -- env PATH="$folder/tools/fxtlint:$folder/tools/fxttool:$folder/conformance:$PATH"
    tally "$@" "$ROOT/tools/packaging/tests/check_programs.sh"
    tally "$@" sh -c 'fxttool record 2>&1 | grep -q "needs live tracing"'
}

check_platform() {
    fetch_platform_tools || return
    write_platform_file bare "$ROOT/build-$platform" "$platform_folder" || return
    tally build_platform
}

# Only a recent meson knows Zig's linker.
build_platform() (
    PATH=$PLATFORM_TOOLS/bin:$PATH
    build_bare "$platform" cc --cross-file "$platform_folder/bare.ini" -Dman=disabled \
        -Dcompletions=disabled -Dlive_tracing="$live_tracing"
)

[ $# -gt 0 ] || set -- s390x armhf musl linux-x86_64 macos-x86_64 macos-arm64
want_build_tools
want_program python3 python3
for name; do
    case $name in
    s390x | armhf | i386) describe_target "$name" && want_target_tools ;;
    musl) want_program musl-gcc musl-tools ;;
    *)
        describe_platform "$name" || die "unknown target '$name'; the targets are $TARGETS"
        want_python_venv
        ;;
    esac
done
install_wanted
for name; do
    case $name in
    musl) run_stage musl check_musl ;;
    *-*) describe_platform "$name" && run_stage "$name" check_platform ;;
    *) describe_target "$name" && run_stage "$name" check_processor ;;
    esac
done
print_totals
