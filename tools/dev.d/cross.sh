# shellcheck shell=sh
# Test the libraries on a big-endian and a 32-bit target under QEMU: cross [s390x|armhf]...

# describe_target DEBIAN_ARCHITECTURE
describe_target() {
    case $1 in
    s390x) triplet=s390x-linux-gnu cpu=s390x endian=big ;;
    armhf) triplet=arm-linux-gnueabihf cpu=arm endian=little ;;
    *) die "unknown target '$1'; the targets are s390x and armhf" ;;
    esac
    sysroot=$ROOT/build-$1-libraries
    libraries=$sysroot/usr/lib/$triplet:$sysroot/lib/$triplet
}

# Unpacked into a folder, so that the system need not take on a second architecture.
fetch_libraries() (
    [ ! -f "$sysroot/complete" ] || exit 0
    say "downloading the libraries for $1"
    rm -rf "$sysroot"
    mkdir -p "$sysroot/apt/lists/partial" && cd "$sysroot/apt" && : >status || exit
    set -- -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State::Lists=$PWD/lists" \
        -o "Dir::State::Status=$PWD/status" -o "Dir::Cache=$PWD"
    quietly apt-get "$@" update || say "the package lists may be incomplete"
    quietly apt-get "$@" download libcmocka0 libcmocka-dev zlib1g zlib1g-dev libzstd1 libzstd-dev \
        libjson-c5 libjson-c-dev ||
        exit
    for package in *.deb; do
        dpkg-deb -x "$package" "$sysroot" || exit
    done
    cd "$sysroot" && rm -r apt || exit
    find . -type l -lname '/*' | while read -r link; do
        ln -sf "$sysroot$(readlink "$link")" "$link"
    done
    : >complete
)

write_cross_file() {
    cat >"$sysroot/cross.ini" <<END
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-$cpu', '-L', '/usr/$triplet', '-E', 'LD_LIBRARY_PATH=$libraries']

[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$sysroot/usr/lib/$triplet/pkgconfig'

[built-in options]
c_link_args = ['-L$sysroot/usr/lib/$triplet']

[host_machine]
system = 'linux'
cpu_family = '$cpu'
cpu = '$cpu'
endian = '$endian'
END
}

# Tests that start other programs would need the kernel to know QEMU, so only these suites run.
# By default meson would build every test first.
run_target() {
    write_cross_file
    configure "$1" cc --cross-file "$sysroot/cross.ini" -Dwerror=true -Ddebug=false \
        -Dtests=enabled -Dzlib=enabled -Dzstd=enabled -Dman=disabled \
        -Dcompletions=disabled || return
    folder=$ROOT/build-$1
    # shellcheck disable=SC2046 # one word for each program
    build "$1" tools/fxtlint/fxtlint $(ninja -C "$folder" -t targets all |
        sed -En 's,^((validator|golden/writer)/.*/(test_[a-z0-9_]*|firmware)): c_LINKER$,\1,p') ||
        return
    meson test -C "$folder" --no-rebuild --print-errorlogs --timeout-multiplier 10 \
        --suite parser --suite writer --suite input || return
    sh "$ROOT/tools/fxtlint/tests/past_4_gib.sh" \
        "qemu-$cpu" -L "/usr/$triplet" -E "LD_LIBRARY_PATH=$libraries" "$folder/tools/fxtlint/fxtlint"
}

[ $# -gt 0 ] || set -- s390x armhf
want_build_tools
for target; do
    describe_target "$target"
    want_program "$triplet-gcc" "gcc-$triplet"
    want_program "qemu-$cpu" qemu-user
    [ -f "/usr/$triplet/include/stdio.h" ] || want_package "libc6-dev-$target-cross"
done
install_wanted
failures=
for target; do
    describe_target "$target"
    fetch_libraries "$target" || die "could not download the libraries for $target"
    run_target "$target" || failures="$failures $target"
done
[ -z "$failures" ] || { say "FAILED on$failures" && exit 1; }
say "passed on $*"
