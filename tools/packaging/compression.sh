# shellcheck shell=sh
# The compression libraries that a release links in, built from source for the present platform.
# shellcheck disable=SC2154 # describe_platform sets them

# build_library PKG_CONFIG_NAME INCLUDE_FOLDER FLAGS SOURCE...
build_library() (
    name=$1 include=$2 flags=$3
    shift 3
    rm -rf objects && mkdir objects && cd objects || exit
    [ "$name" = snappy ] && language=c++ || language=cc
    # shellcheck disable=SC2086 # several flags
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "$ZIG/zig" "$language" \
        -target "$zig_target" -O2 -g0 -w -fPIC -ffunction-sections -fdata-sections -DNDEBUG \
        -I"$include" $flags -c || exit
    "$ZIG/zig" ar rcs "../lib$name.a" ./*.o || exit
    # shellcheck disable=SC2016 # pkg-config expands it
    printf 'Name: %s\nDescription:\nVersion: 1\nCflags: -I"%s"\nLibs: -L${pcfiledir} -l%s\n' \
        "$name" "$include" "$name" >"../$name.pc"
)

# build_compression: fills $platform_folder/libraries, unless this very recipe has done so.
build_compression() (
    recipe=$(cd "$ROOT/tools/packaging" && cat compression.sh snappy_runtime.cc requirements.txt | cksum)
    folder=$platform_folder/libraries
    [ "$(cat "$folder/recipe" 2>/dev/null)" != "$recipe" ] || exit 0
    for package in zlib libzstd snappy brotli; do
        fetch_source "$package" || exit
    done
    say "building the compression libraries for $platform"
    rm -rf "$folder" && mkdir -p "$folder" && cd "$folder" || exit

    from=$ROOT/build-sources/zlib
    # Unless fdopen is a macro, zlib 1.2 defines it away on macOS, which breaks stdio.h.
    build_library zlib "$from" -Dfdopen=fdopen "$from"/adler32.c "$from"/crc32.c "$from"/deflate.c \
        "$from"/inffast.c "$from"/inflate.c "$from"/inftrees.c "$from"/trees.c "$from"/zutil.c || exit

    from=$ROOT/build-sources/libzstd/lib
    build_library libzstd "$from" -DZSTD_TRACE=0 "$from"/common/*.c "$from"/compress/*.c \
        "$from"/decompress/*.[cS] || exit

    from=$ROOT/build-sources/brotli/c
    build_library libbrotlidec "$from/include" '' "$from"/common/*.c "$from"/dec/*.c || exit

    from=$ROOT/build-sources/snappy
    # CMake would fill in that the system has sys/uio.h, and a version that nothing here reads.
    # shellcheck disable=SC2016 # CMake's variables
    sed 's/${[A-Z0-9_]*}/1/' "$from/snappy-stubs-public.h.in" >snappy-stubs-public.h
    build_library snappy "$from" '-I.. -std=c++11 -fno-exceptions -fno-rtti -DHAVE_BUILTIN_CTZ=1
        -DHAVE_BUILTIN_EXPECT=1 -DHAVE_ATTRIBUTE_ALWAYS_INLINE=1' "$from"/snappy.cc \
        "$from"/snappy-c.cc "$from"/snappy-sinksource.cc "$ROOT/tools/packaging/snappy_runtime.cc" || exit
    echo "$recipe" >recipe
)

# notice TITLE: heads the licence on standard input.
notice() {
    printf '\n======== %s ========\n\n' "$1"
    cat
}

# Prints the licences of all that is linked into the programs.
print_notices() (
    cd "$ROOT/build-sources" || exit
    echo "These programs include the following libraries, each under its own licence."
    sed '/\*\//q' zlib/zlib.h | notice "zlib $(source_version zlib)"
    notice "Zstandard $(source_version libzstd)" <libzstd/LICENSE
    notice "Snappy $(source_version snappy)" <snappy/COPYING
    notice "Brotli $(source_version brotli)" <brotli/LICENSE
    notice "Zig's compiler runtime" <"$ZIG/LICENSE"
    [ "$system" != linux ] || notice musl <"$ZIG/lib/libc/musl/COPYRIGHT"
)

source_version() {
    dpkg-parsechangelog -l "$ROOT/build-sources/$1/debian/changelog" -S Version
}
