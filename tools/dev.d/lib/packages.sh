# shellcheck shell=sh
# State what a command needs with want_*, then call install_wanted. PACKAGE is Debian's name.

wanted_packages=

want_package() {
    case "$wanted_packages " in
    *" $1 "*) ;;
    *) wanted_packages="$wanted_packages $1" ;;
    esac
}

# want_program PROGRAM PACKAGE
want_program() {
    command -v "$1" >/dev/null || want_package "$2"
}

has_package() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# want_library PKG_CONFIG_NAME PACKAGE
want_library() {
    if command -v pkg-config >/dev/null; then
        pkg-config --exists "$1" || want_package "$2"
    else
        want_package pkg-config
        has_package "$2" || want_package "$2"
    fi
}

# can_link COMPILER [FLAG...]
can_link() (
    probe=$(mktemp -d) || exit
    trap 'rm -rf "$probe"' EXIT
    printf '#include <stdio.h>\nint main(void) { return 0; }\n' >"$probe/probe.c"
    "$@" -o "$probe/probe" "$probe/probe.c" >/dev/null 2>&1
)

is_macos() {
    [ "$(uname -s 2>/dev/null)" = Darwin ]
}

want_build_tools() {
    # shellcheck disable=SC2086 # CC may hold several words
    if ! can_link ${CC:-cc}; then
        want_program gcc gcc
        has_package libc6-dev || want_package libc6-dev
    fi
    want_program meson meson
    want_program ninja ninja-build
    want_library zlib zlib1g-dev
    want_library libzstd libzstd-dev
    # Homebrew's Snappy has no pkg-config file. Only apitrace traces need it.
    is_macos || want_library snappy libsnappy-dev
    want_library libbrotlidec libbrotli-dev
}

# Call once clang is installed: the package is named after its version.
want_sanitizer_runtime() {
    can_link clang -fsanitize=address,undefined && return
    clang_major=$(clang -dumpversion | cut -d. -f1)
    if [ "$clang_major" -ge 14 ]; then
        want_package "libclang-rt-$clang_major-dev"
    else
        want_package "libclang-common-$clang_major-dev"
    fi
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

install_on_macos() {
    formulas=
    for package in $wanted_packages; do
        case $package in
        gcc | g++ | clang | libc6-dev) die "install Apple's compiler, then try again: xcode-select --install" ;;
        zlib1g-dev) ;; # macOS has it
        ninja-build) formulas="$formulas ninja" ;;
        pkg-config) formulas="$formulas pkgconf" ;;
        libzstd-dev | libbrotli-dev | libcmocka-dev | libjson-c-dev)
            package=${package#lib}
            formulas="$formulas ${package%-dev}"
            ;;
        meson | scdoc | git | python3 | cmake | shellcheck) formulas="$formulas $package" ;;
        *) die "this needs Debian or Ubuntu, for the package $package" ;;
        esac
    done
    wanted_packages=
    [ -n "$formulas" ] || return 0
    command -v brew >/dev/null || die "install Homebrew, run this, then try again: brew install$formulas"
    say "installing with Homebrew:$formulas"
    # shellcheck disable=SC2086 # one word for each formula
    quietly brew install $formulas || die "could not install:$formulas"
}

install_wanted() {
    [ -n "$wanted_packages" ] || return 0
    if is_macos; then
        install_on_macos
        return
    fi
    command -v apt-get >/dev/null ||
        die "install what Debian calls these packages, then try again:$wanted_packages"
    [ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null ||
        die "there is no sudo; run this as root, then try again: apt-get install$wanted_packages"
    say "installing with apt-get:$wanted_packages"
    # One unreachable source fails the update, but need not stop the installation.
    as_root apt-get -qq update </dev/null >&2 || say "the package lists may be out of date"
    # shellcheck disable=SC2086 # one word for each package
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends install $wanted_packages ||
        die "could not install:$wanted_packages"
    wanted_packages=
}

# For downloads over HTTPS.
want_certificates() {
    [ -n "$(ls /etc/ssl/certs 2>/dev/null)" ] || want_package ca-certificates
}

# For packages from PyPI.
want_python_venv() {
    python3 -c 'import ensurepip' 2>/dev/null || want_package python3-venv
    want_certificates
}

# For tools/releases.
want_release_tools() {
    want_program gcc gcc
    want_program clang clang
    want_program python3 python3
    want_program abidiff abigail-tools
}
