# shellcheck shell=sh
# Measure speed and memory: bench [readers|reading|growth|writers|live|tracers] [TRACE...] [--json] [OPTION...]

want_build_tools
want_program python3 python3
want_program valgrind valgrind
want_program gzip gzip
want_program zstd zstd
want_program barectf python3-barectf
env time -f '' true 2>/dev/null || want_package time
lttng=disabled
case " $* " in
*" live "* | *" tracers "*)
    lttng=enabled
    want_program lttng-sessiond lttng-tools
    want_library lttng-ust liblttng-ust-dev
    ;;
esac
install_wanted
{
    configure bench "${CC:-cc}" -Doptimization=2 -Dtests=disabled -Dbarectf=enabled \
        -Dlttng=$lttng &&
        build bench
} || die "the build failed"

# Prints an option for each of the other readers that can be had.
prepare_peers() (
    cd "$ROOT" || exit
    prepare_go && quietly in_go_module go build -trimpath -o "$ROOT/$ADAPTER_BUILD/go/" ./parse &&
        echo --peer=go
    prepare_python && echo --peer=python
    prepare_perfetto && echo --peer=perfetto
    exit 0
)

case " $* " in
*" reading "* | *" growth "* | *" writers "* | *" live "* | *" tracers "* | *" --no-peers "* | *" --help "*) peers= ;;
*) peers=$(prepare_peers) || exit ;;
esac
# shellcheck disable=SC2086 # one word for each peer
exec python3 -B "$ROOT/tools/bench/bench.py" --build "$ROOT/build-bench" $peers "$@"
