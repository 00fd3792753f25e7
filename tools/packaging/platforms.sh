# shellcheck shell=sh
# Builds for the platforms of a release, with Zig as the C compiler. Call describe_platform first.
# shellcheck disable=SC2034 # the commands use them

PLATFORM_TOOLS=$ROOT/build-platform-tools

# describe_platform NAME: fails if there is no such platform.
describe_platform() {
    platform=$1
    processor=${1#*-}
    case $1 in
    linux-x86_64 | linux-aarch64)
        system=linux family=$processor zig_target=$processor-linux-musl live_tracing=enabled
        link_flags="'-static', '-Wl,--gc-sections'"
        # A static program asks nothing of the system's C library, so all of these are true.
        wheel_platforms="manylinux_2_17_$processor manylinux2014_$processor musllinux_1_1_$processor"
        ;;
    macos-x86_64 | macos-arm64)
        [ "$processor" = arm64 ] && family=aarch64 || family=$processor
        system=darwin zig_target=$family-macos.11.0 live_tracing=auto
        link_flags="'-Wl,-dead_strip'"
        wheel_platforms=macosx_11_0_$processor
        ;;
    *) return 1 ;;
    esac
    platform_folder=$PLATFORM_TOOLS/$platform
}

# Installs the pinned Zig, meson and wheel builders, and sets ZIG to Zig's folder.
fetch_platform_tools() {
    set -- "$ROOT/tools/packaging/requirements.txt" "$PLATFORM_TOOLS/requirements.txt"
    if ! cmp -s "$1" "$2"; then
        say "installing Zig and meson-python in $PLATFORM_TOOLS"
        quietly python3 -m venv --clear "$PLATFORM_TOOLS" &&
            quietly "$PLATFORM_TOOLS/bin/pip" install --no-compile -r "$1" && cp "$1" "$2" || return
    fi
    ZIG=$(echo "$PLATFORM_TOOLS"/lib/python*/site-packages/ziglang)
    export ZIG_GLOBAL_CACHE_DIR="$PLATFORM_TOOLS/cache" ZIG_LOCAL_CACHE_DIR="$PLATFORM_TOOLS/cache"
}

# write_platform_file NAME BUILD_FOLDER PKG_CONFIG_FOLDER [LINK_FLAGS]: makes the cross file
# $platform_folder/NAME.ini. meson reads it only once, so new flags or a new Zig remove the build.
write_platform_file() {
    [ "$platform" = "linux-$(uname -m)" ] && is_foreign=false || is_foreign=true
    mkdir -p "$platform_folder"
    # Zig would add debug information and, unoptimised, a sanitizer. Fused arithmetic would round
    # differently on each processor.
    cat >"$platform_folder/$1.new" <<END
[binaries]
c = ['$ZIG/zig', 'cc', '-target', '$zig_target']
ar = ['$ZIG/zig', 'ar']
ranlib = ['$ZIG/zig', 'ranlib']
pkg-config = 'pkg-config'

[properties]
needs_exe_wrapper = $is_foreign
pkg_config_libdir = '$3'

[built-in options]
c_args = ['-g0', '-fno-sanitize=undefined', '-ffp-contract=off']
c_link_args = [${4-}]

[host_machine]
system = '$system'
cpu_family = '$family'
cpu = '$family'
endian = 'little'
END
    cmp -s "$platform_folder/$1.new" "$platform_folder/$1.ini" || rm -rf "$2"
    mv "$platform_folder/$1.new" "$platform_folder/$1.ini"
}
