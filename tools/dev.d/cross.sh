# shellcheck shell=sh
# Test the libraries on a big-endian and a 32-bit target under QEMU: cross [s390x|armhf|i386]...

check_target() {
    build_target -Doptimization=2 && test_target
}

[ $# -gt 0 ] || set -- s390x armhf
want_build_tools
want_program python3 python3
for name; do
    describe_target "$name"
    want_target_tools
done
install_wanted
for name; do
    describe_target "$name"
    run_stage "$name" check_target
done
print_totals
