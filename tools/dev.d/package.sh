# shellcheck shell=sh
# Check the last commit as users get it: package [dist|git|subproject|static]...

# install_from SOURCE: builds, installs, deletes the source and the build, and checks what is left.
install_from() {
    cp -R "$1/docs" "$1/tools/packaging/tests" .
    quietly meson setup --prefix "$PWD/prefix" -Dtests=disabled -Ddebug=false -Dzlib=enabled \
        -Dzstd=enabled -Dman=enabled -Dcompletions=enabled build "$1"
    quietly meson install -C build
    rm -rf "$1" build
    quietly tests/check_installed.sh "$PWD/prefix" "$PWD/docs"
}

check_dist() {
    git clone -q "file://$ROOT" clone
    quietly meson setup clone/build clone
    quietly meson dist -C clone/build --no-tests
    tar -xf clone/build/meson-dist/fxtlint-*.tar.xz
    rm -rf clone
    install_from fxtlint-*
}

check_git() {
    git clone -q "file://$ROOT" clone
    install_from clone
    for file in prefix/share/fish/vendor_completions.d/*; do
        fish --no-execute "$file"
    done
    for file in prefix/share/zsh/site-functions/*; do
        zsh -n "$file"
    done
}

# The parent project is the manual's.
check_subproject() {
    git clone -q "file://$ROOT" subprojects/fxtlint
    # shellcheck disable=SC2016 # Markdown
    sed -n '/^```meson$/,/^```$/{/^```/!p;}' subprojects/fxtlint/docs/install.md >meson.build
    cp subprojects/fxtlint/tools/packaging/tests/consumer.c main.c
    quietly meson setup --wrap-mode=forcefallback build
    quietly meson test -C build
}

check_static() {
    git clone -q "file://$ROOT" clone
    quietly meson setup --prefer-static -Ddefault_library=static -Dc_link_args=-static \
        -Dtests=disabled -Dzlib=enabled -Dzstd=enabled -Ddebug=false build clone
    quietly ninja -C build tools/fxtlint/fxtlint
    mkdir root
    cp build/tools/fxtlint/fxtlint root
    gzip <clone/golden/archives/showcase.fxt >root/good.gz
    zstd <clone/corpus/fxt/error-undefined-string.fxt >root/bad.zst
    rm -rf clone build
    quietly as_root chroot root /fxtlint --strict /good.gz
    as_root chroot root /fxtlint /bad.zst | grep -q 'error.*undefined-string'
}

[ $# -gt 0 ] || set -- dist git subproject static
for way; do
    case $way in
    dist) want_program xz xz-utils ;;
    git) want_program fish fish && want_program zsh zsh ;;
    subproject) ;;
    static) want_program zstd zstd ;;
    *) die "unknown check '$way'; the checks are dist, git, subproject and static" ;;
    esac
done
want_build_tools
want_program git git
want_program g++ g++
want_program scdoc scdoc
install_wanted

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for way; do
    say "checking $way"
    mkdir -p "$work/$way"
    cd "$work/$way" || exit 2
    "check_$way"
done
say "passed: $*"
