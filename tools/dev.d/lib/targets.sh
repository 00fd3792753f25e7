# shellcheck shell=sh
# Builds for other processors, with Debian's cross compilers. Call describe_target first.

# describe_target DEBIAN_ARCHITECTURE
describe_target() {
    case $1 in
    s390x) triplet=s390x-linux-gnu cpu=s390x family=s390x endian=big ;;
    armhf) triplet=arm-linux-gnueabihf cpu=arm family=arm endian=little ;;
    i386) triplet=i686-linux-gnu cpu=i386 family=x86 endian=little ;;
    *) die "unknown target '$1'; the targets are s390x, armhf and i386" ;;
    esac
    target=$1
    sysroot=$ROOT/build-$1-libraries
    multiarch=$(echo "$triplet" | sed s/i686/i386/)
    libraries=$sysroot/usr/lib/$multiarch:$sysroot/lib/$multiarch
}

is_native() {
    [ "$target" = i386 ] && /usr/"$triplet"/lib/ld-linux.so.2 --version >/dev/null 2>&1
}

# Unpacked into a folder, so that the system need not take on a second architecture.
fetch_libraries() (
    packages='libcmocka0 libcmocka-dev zlib1g zlib1g-dev libzstd1 libzstd-dev libjson-c5 libjson-c-dev
        libbrotli1 libbrotli-dev libsnappy1v5 libsnappy-dev libstdc++6'
    [ "$(cat "$sysroot/complete" 2>/dev/null)" != "$packages" ] || exit 0
    say "downloading the libraries for $target"
    rm -rf "$sysroot"
    mkdir -p "$sysroot/apt/lists/partial" && cd "$sysroot/apt" && : >status || exit
    set -- -o "APT::Architecture=$target" -o "APT::Architectures=$target" \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::Status=$PWD/status" -o "Dir::Cache=$PWD"
    quietly apt-get "$@" update || say "the package lists may be incomplete"
    # shellcheck disable=SC2086 # one word for each package
    quietly apt-get "$@" download $packages || exit
    for package in *.deb; do
        dpkg-deb -x "$package" "$sysroot" || exit
    done
    cd "$sysroot" && rm -r apt || exit
    find . -type l -lname '/*' | while read -r link; do
        ln -sf "$sysroot$(readlink "$link")" "$link"
    done
    echo "$packages" >complete
)

write_cross_file() {
    if is_native; then
        runner="/usr/$triplet/lib/ld-linux.so.2 --library-path '/usr/$triplet/lib:$libraries'"
    else
        runner="qemu-$cpu -L /usr/$triplet -E 'LD_LIBRARY_PATH=$libraries'"
    fi
    printf '#!/bin/sh\nexec %s "$@"\n' "$runner" >"$sysroot/run"
    chmod +x "$sysroot/run"
    cat >"$sysroot/cross.ini" <<END
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
exe_wrapper = '$sysroot/run'

[properties]
needs_exe_wrapper = true
sys_root = '$sysroot'
pkg_config_libdir = '$sysroot/usr/lib/$multiarch/pkgconfig'

[built-in options]
c_args = ['-isystem', '$sysroot/usr/include']
c_link_args = ['-L$sysroot/usr/lib/$multiarch', '-Wl,-rpath-link,$libraries']

[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$cpu'
endian = '$endian'
END
}

want_target_tools() {
    want_program "$triplet-gcc" "gcc-$triplet"
    [ -f "/usr/$triplet/include/stdio.h" ] || want_package "libc6-dev-$target-cross"
}

# build_target MESON_OPTION...
build_target() {
    # Whether the target runs natively shows only once its C library is installed.
    is_native || want_program "qemu-$cpu" qemu-user
    install_wanted
    fetch_libraries || { say "could not download the libraries for $target" && return 1; }
    write_cross_file
    configure "$target" cc --cross-file "$sysroot/cross.ini" -Dwerror=true -Ddebug=false \
        -Dtests=enabled -Dzlib=enabled -Dzstd=enabled -Dsnappy=enabled -Dbrotli=enabled \
        -Dman=disabled -Dcompletions=disabled "$@" || return
    build_with_tests "$target"
}

# test_target [TEST_TO_LEAVE_OUT]: tests that start other programs would need the kernel to know the
# target, so only three suites run.
test_target() {
    suites='--suite parser --suite writer --suite input'
    # shellcheck disable=SC2046,SC2086 # several words
    run_tests "$target" --timeout-multiplier 10 $suites $(
        meson test -C "$ROOT/build-$target" --no-rebuild --list $suites | sed 's,.* / ,,' | grep -vx "${1-}"
    ) || return
    tally sh "$ROOT/tools/fxtlint/tests/past_4_gib.sh" \
        "$sysroot/run" "$ROOT/build-$target/tools/fxtlint/fxtlint"
}
