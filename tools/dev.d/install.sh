# shellcheck shell=sh
# Install the programs and libraries, by default in ~/.local: install [PREFIX]

case $#:${1-} in
0:) prefix=$HOME/.local ;;
1:/*) prefix=$1 ;;
1:[!-]*) prefix=$PWD/$1 ;;
*) die "usage: tools/dev install [PREFIX]" ;;
esac

want_build_tools
want_program scdoc scdoc
install_wanted
{
    configure install "${CC:-cc}" --prefix "$prefix" -Dtests=disabled &&
        build install installed
} || die "the build failed"
quietly meson install -C "$ROOT/build-install" --no-rebuild || die "could not install in $prefix"

case :$PATH: in
*":$prefix/bin:"*) say "installed in $prefix" ;;
*) say "installed in $prefix; add $prefix/bin to PATH" ;;
esac
