# shellcheck shell=sh
# Check the last commit as users get it: package [dist|git|subproject|pip|old-meson|release]...

CHECK_PROGRAMS=$ROOT/tools/packaging/tests/check_programs.sh
CLEAN_TRACE=$ROOT/golden/archives/showcase.fxt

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

# pip_install WHAT: into the fresh environment ./venv.
pip_install() {
    quietly python3 -m venv --clear venv
    quietly venv/bin/pip install --no-cache-dir "$@"
}

# check_folder FOLDER: the programs in it, with every kind of compression.
check_folder() {
    for program in fxtlint fxttool fxtconform; do
        [ -x "$1/$program" ] || die "there is no $1/$program"
    done
    PATH=$PWD/$1:$PATH "$CHECK_PROGRAMS" gz zst snappy brotli
}

check_pip() {
    git clone -q "file://$ROOT" clone
    pip_install "git+file://$PWD/clone"
    # As on a machine without zstd's headers.
    if PKG_CONFIG_LIBDIR=$PWD venv/bin/pip wheel ./clone >log 2>&1 || ! grep -q 'install .*libzstd-dev' log; then
        die "without zstd, pip did not stop and say what to install: $(cat log)"
    fi
    rm -rf clone
    check_folder venv/bin
    ! find venv -name 'libfxt*' -o -name parser.h | grep '' || die "pip installed libraries or headers"
    ! readelf -d venv/bin/fxt* | grep NEEDED | grep -v 'lib[cm]\.so\|libgcc_s\|ld-linux' ||
        die "the programs need other libraries"
}

# run_action SOURCE REF: on a clean trace, with the releases in ./server.
run_action() {
    env FXTLINT_SERVER="file://$PWD/server" FXTLINT_REPOSITORY=owner/name FXTLINT_REF="$2" \
        FXTLINT_PATHS="$CLEAN_TRACE" FXTLINT_STRICT=true bash "$1/tools/action.sh" >log ||
        die "the action failed: $(cat log)"
}

# The action builds with the meson of Ubuntu 22.04.
check_old_meson() (
    git clone -q "file://$ROOT" clone
    pip_install meson==0.61.2
    PATH=$PWD/venv/bin:$PATH
    quietly meson setup --fatal-meson-warnings build clone
    run_action clone main
    grep -q ' 0 errors' log
)

check_release() {
    dist=$ROOT/build-dist
    if [ "$(cat "$dist/COMMIT" 2>/dev/null)" != "$(git -C "$ROOT" rev-parse HEAD)" ] ||
        ! grep -q 'linux-x86_64' "$dist/SHA256SUMS" || ! grep -q 'linux-aarch64' "$dist/SHA256SUMS"; then
        "$ROOT/tools/dev" release
    fi
    (cd "$dist" && sha256sum --check --quiet SHA256SUMS)

    for processor in x86_64 aarch64; do
        mkdir "$processor" "$processor/emulated"
        tar -xf "$dist"/*linux-$processor.tar.gz -C "$processor" --strip-components 1
        for program in fxtlint fxttool fxtconform; do
            [ -s "$processor/share/man/man1/$program.1" ] || die "no man page for $program"
            printf '#!/bin/sh\nexec qemu-%s "%s" "$@"\n' "$processor" "$PWD/$processor/bin/$program" \
                >"$processor/emulated/$program"
        done
        chmod +x "$processor"/emulated/*
        [ "$processor" = "$(uname -m)" ] && programs=bin || programs=emulated
        check_folder "$processor/$programs"
    done

    pip_install --no-index --only-binary :all: --find-links "$dist" fxtlint
    check_folder venv/bin
    mkdir root root/tmp
    cp venv/bin/fxt* "$CLEAN_TRACE" root
    quietly as_root chroot root /fxttool recover /showcase.fxt -o /again.zst
    quietly as_root chroot root /fxtlint --strict /again.zst
    quietly as_root chroot root /fxtconform reader --case basic -- /fxttool dump -

    version=$(venv/bin/fxtlint --version | cut -d ' ' -f 2)
    tar -xf "$dist/fxtlint-$version.tar.gz"
    mkdir -p server/owner/name/releases/download
    ln -s "$dist" "server/owner/name/releases/download/v$version"
    for ref in "v$version" "$(cat "$dist/COMMIT")"; do
        run_action "fxtlint-$version" "$ref"
        grep -q '^fxtlint: using' log || die "the action did not take the release: $(cat log)"
    done
}

[ $# -gt 0 ] || set -- dist git subproject pip old-meson release
for way; do
    case $way in
    dist) want_program xz xz-utils ;;
    git) want_program fish fish && want_program zsh zsh ;;
    subproject) ;;
    pip | old-meson) want_python_venv ;;
    release) want_python_venv && want_program qemu-aarch64 qemu-user && want_program curl curl ;;
    *) die "unknown check '$way'; the checks are dist, git, subproject, pip, old-meson and release" ;;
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
    "check_$(echo "$way" | tr - _)"
done
say "passed: $*"
