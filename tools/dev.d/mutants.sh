# shellcheck shell=sh
# Plant small changes one at a time, and list those that the tests miss: mutants [--help]

want_build_tools
want_program gcc gcc
want_program clang clang
want_program prlimit util-linux
want_program python3 python3
want_library cmocka libcmocka-dev
want_library json-c libjson-c-dev
install_wanted
want_sanitizer_runtime
install_wanted
exec python3 -B "$ROOT/tools/mutants/main.py" "$@"
