# shellcheck shell=sh
# The web page, and Node's packages.

want_node() {
    want_program node nodejs
    want_program npm npm
    want_certificates
}

# install_node_packages FOLDER NAME: installs what FOLDER's lock file names into build-NAME.
install_node_packages() (
    folder=$ROOT/build-$2
    ! cmp -s "$ROOT/$1/package-lock.json" "$folder/installed" || exit 0
    mkdir -p "$folder" && cp "$ROOT/$1"/package*.json "$folder" &&
        quietly npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund &&
        cp "$folder/package-lock.json" "$folder/installed"
)

want_page_tools() {
    want_program clang clang
    want_program make make
    want_program dpkg-source dpkg-dev
}

has_browser() {
    [ -n "${CHROMIUM-}" ] || command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null
}

# Ubuntu has Chromium only as a snap.
want_browser() {
    want_node
    want_program zstd zstd
    has_browser || ! grep -qsx ID=debian /etc/os-release || want_package chromium-headless-shell
}

# Builds build-web/site. Call once clang is installed: two packages are named after its version.
build_page() {
    if ! can_link clang --target=wasm32-wasi; then
        clang_major=$(clang -dumpversion | cut -d. -f1)
        want_package wasi-libc
        want_package "lld-$clang_major"
        want_package "libclang-rt-$clang_major-dev-wasm32"
        install_wanted
    fi
    fetch_source zlib && fetch_source libzstd &&
        quietly make -s -C "$ROOT" -f tools/web/Makefile -j "$(getconf _NPROCESSORS_ONLN)"
}

# prepare_page_tests NAME: the page, and the programs of build-NAME to compare it with.
prepare_page_tests() {
    export FXTLINT_BUILD="$ROOT/build-$1"
    build "$1" tools/fxtlint/fxtlint tools/fxttool/fxttool tools/bench/make-workload &&
        install_node_packages tools/web/tests playwright && build_page
}
