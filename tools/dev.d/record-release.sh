# shellcheck shell=sh
# Record the baseline that later builds are held to: record-release [COMMIT]

[ $# -le 1 ] || die "usage: tools/dev record-release [COMMIT]"
want_build_tools
want_program git git
want_library json-c libjson-c-dev
want_release_tools
install_wanted

work=$ROOT/build-record-release
rm -rf "$work"
mkdir -p "$work/source"
git -C "$ROOT" archive -o "$work/source.tar" "${1-HEAD}" || die "could not read that commit"
tar -xf "$work/source.tar" -C "$work/source"
say "building ${1-HEAD} in $work"
{
    quietly env CC=gcc meson setup --prefix "$work/prefix" -Doptimization=0 -Dtests=disabled \
        -Dman=disabled -Dcompletions=disabled -Dzlib=enabled -Dzstd=enabled -Dsnappy=enabled \
        -Dbrotli=enabled "$work/build" "$work/source" &&
        quietly meson install -C "$work/build"
} || die "the build failed"
python3 -B "$ROOT/tools/releases/main.py" record "$work/prefix" "$work/source"
