# shellcheck shell=sh
# Measure speed and memory: bench [readers|writers|live] [--json] [OPTION...]

want_build_tools
want_program python3 python3
want_program valgrind valgrind
want_program barectf python3-barectf
env time -f '' true 2>/dev/null || want_package time
lttng=disabled
case " $* " in
*" live "*)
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
exec python3 -B "$ROOT/tools/bench/bench.py" --build "$ROOT/build-bench" "$@"
