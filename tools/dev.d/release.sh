# shellcheck shell=sh
# Make the archives, wheels and checksums of a release in build-dist: release [PLATFORM...]
# shellcheck disable=SC2154 # describe_platform sets them

# shellcheck source=/dev/null
. "$ROOT/tools/packaging/platforms.sh"
# shellcheck source=/dev/null
. "$ROOT/tools/packaging/compression.sh"

DIST=$ROOT/build-dist
WORK=$PLATFORM_TOOLS/work

# build_wheel: builds the programs in build-release-PLATFORM, and their bare wheel in $WORK/PLATFORM.
build_wheel() {
    [ ! -d "$WORK/$platform" ] || return 0
    build_compression || die "could not build the compression libraries for $platform"
    folder=$ROOT/build-release-$platform
    write_platform_file release "$folder" "$platform_folder/libraries" "$link_flags, '-s'"
    say "building in $folder"
    quietly python3 -m build --wheel --no-isolation --skip-dependency-check --outdir "$WORK/$platform" -Cbuild-dir="$folder" \
        -Csetup-args=--cross-file="$platform_folder/release.ini" -Csetup-args=-Dwerror=true \
        -Csetup-args=-Db_pie=true -Csetup-args=-Dsnappy=enabled -Csetup-args=-Dbrotli=enabled \
        -Csetup-args=-Dlive_tracing="$live_tracing" "$ROOT" || die "the build for $platform failed"
}

# Man pages and completions come from programs that run, so this machine's serve every platform.
make_shared_files() {
    describe_platform "linux-$(uname -m)" || die "a release is made on x86-64 or AArch64"
    build_wheel
    build "release-$platform" installed || die "the build for $platform failed"
    quietly meson install -C "$ROOT/build-release-$platform" --no-rebuild --destdir "$WORK/installed"
    mv "$WORK/installed/usr/local/share" "$WORK/share"
    rm -r "$WORK/share/fxtlint/fuzz"
}

# meson-python tags a wheel for the machine that builds it, and knows of no notices.
pack_platform() {
    cd "$WORK/$platform" || exit 2
    quietly wheel unpack --dest unpacked ./*.whl
    wheel=$PWD/unpacked/$name
    archive=$name-$platform
    mkdir "$archive" "$wheel/$name.dist-info/licenses"
    cp -R "$wheel/$name.data/scripts" "$archive/bin"
    cp -R "$WORK/share" "$archive"
    # From the source archive, which has no files that git does not know.
    tar -xf "$DIST/$name.tar.gz" -C "$archive" --strip-components 1 "$name/README.md" "$name/docs" \
        "$name/golden/archives/showcase.fxt"
    print_notices >"$archive/THIRD-PARTY-NOTICES.txt"
    tar --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner \
        --mode=u=rwX,go=rX -czf "$DIST/$archive.tar.gz" "$archive"

    cp "$archive/THIRD-PARTY-NOTICES.txt" "$wheel/$name.dist-info/licenses"
    {
        printf 'Wheel-Version: 1.0\nGenerator: meson\nRoot-Is-Purelib: false\n'
        # shellcheck disable=SC2086 # one word for each tag
        printf 'Tag: py3-none-%s\n' $wheel_platforms
    } >"$wheel/$name.dist-info/WHEEL"
    quietly wheel pack --dest-dir "$DIST" "$wheel"
}

[ $# -gt 0 ] || set -- linux-x86_64 linux-aarch64
for name; do
    describe_platform "$name" ||
        die "unknown platform '$name'; they are linux-x86_64, linux-aarch64, macos-x86_64 and macos-arm64"
done
want_build_tools
want_program git git
want_program scdoc scdoc
want_program dpkg-source dpkg-dev
want_python_venv
install_wanted

commit=$(git -C "$ROOT" rev-parse HEAD) || die "a release is made from a git clone"
git -C "$ROOT" diff --quiet HEAD || die "commit your changes first: the source archive would lack them"
fetch_platform_tools || die "could not install Zig and meson-python"
PATH=$PLATFORM_TOOLS/bin:$PATH
SOURCE_DATE_EPOCH=$(git -C "$ROOT" log -1 --format=%ct)
export SOURCE_DATE_EPOCH

rm -rf "$DIST" "$WORK"
mkdir -p "$DIST" "$WORK"
quietly python3 -m build --sdist --no-isolation --skip-dependency-check --outdir "$DIST" -Cbuild-dir="$WORK/source" "$ROOT" ||
    die "could not make the source archive"
name=$(basename "$DIST"/*.tar.gz .tar.gz)
make_shared_files
for each; do
    describe_platform "$each"
    build_wheel
    pack_platform
done

cd "$DIST" || exit 2
# By this the action knows the release of a commit that it is pinned to.
echo "$commit" >COMMIT
sha256sum COMMIT fxtlint-* >SHA256SUMS
say "made in $DIST:"
ls >&2
