#!/bin/sh
# test_install.sh BUILD PREFIX DOCS: installs a finished build into a temporary folder and checks it.
set -eu
[ $# -eq 3 ] || exit 77
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
meson install -C "$1" --no-rebuild --quiet --destdir "$stage"
PKG_CONFIG_SYSROOT_DIR=$stage "$(dirname "$0")/check_installed.sh" "$stage$2" "$3"
