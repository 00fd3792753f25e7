/* Each script runs with only the scratch folder on its PATH, so apt-get and sudo are stand-ins. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"
#include "support/run.h"

static void add_program(const char *name, const char *body) {
    char script[200];
    snprintf(script, sizeof script, "#!/bin/sh\n%s\n", body);
    write_text(name, script);
    assert_int_equal(chmod(name, 0700), 0);
}

static struct run install(void) {
    static const char script[] =
        "set -eu; PATH=$PWD; . \"$0/dev.d/lib/build.sh\"; . \"$0/dev.d/lib/packages.sh\";"
        "want_program present present-package; want_program first first-package;"
        "want_program second second-package; want_program first first-package; install_wanted";
    add_program("present", "");
    add_program("env", "shift; exec \"$@\"");
    return RUN(.argv = STRINGS("/bin/sh", "-c", script, TOOLS));
}

static void assert_logged(const char *part) {
    char *log = read_file("log", NULL);
    assert_contains(log, part);
    free(log);
}

static void installs_only_what_is_lacking(void **state) {
    (void)state;
    add_program("id", "echo 0");
    add_program("apt-get", "echo \"$*\" >>log; echo chatter");
    expect(install(), 0, "", "installing with apt-get: first-package second-package\nchatter");
    assert_logged("recommends install first-package second-package\n");

    add_program("first", "");
    add_program("second", "");
    expect(install(), 0, "", "");
}

static void uses_sudo_when_not_root(void **state) {
    (void)state;
    add_program("id", "echo 1000");
    add_program("apt-get", "exit 1");
    expect(install(), 2, "", "as root, then try again: apt-get install first-package second");
    add_program("sudo", "echo \"sudo $*\" >>log; \"$@\"");
    expect(install(), 2, "", "could not install: first-package");
    assert_logged("sudo env");
}

static void lists_the_packages_elsewhere(void **state) {
    (void)state;
    expect(install(), 2, "", "then try again: first-package second-package\n");
}

static struct run install_on_macos(const char *packages) {
    static const char script[] =
        "set -eu; PATH=$PWD; . \"$0/dev.d/lib/build.sh\"; . \"$0/dev.d/lib/packages.sh\";"
        "for package in $1; do want_package $package; done; install_wanted";
    add_program("uname", "echo Darwin");
    return RUN(.argv = STRINGS("/bin/sh", "-c", script, TOOLS, packages));
}

static void speaks_of_homebrew_on_macos(void **state) {
    (void)state;
    static const char libraries[] = "meson ninja-build pkg-config zlib1g-dev libzstd-dev";
    expect(install_on_macos("libc6-dev meson"), 2, "", ": xcode-select --install\n");
    expect(install_on_macos("qemu-user"), 2, "", "needs Debian or Ubuntu, for the package qemu");
    expect(install_on_macos("zlib1g-dev"), 0, "", "");
    expect(install_on_macos(libraries), 2, "", ": brew install meson ninja pkgconf zstd\n");
    add_program("brew", "echo \"$*\" >>log");
    expect(install_on_macos(libraries), 0, "", "installing with Homebrew");
    assert_logged("install meson ninja pkgconf zstd\n");
}

static void starts_through_links(void **state) {
    (void)state;
    assert_int_equal(mkdir("bin", 0700), 0);
    assert_int_equal(symlink(TOOLS "/dev", "bin/absolute"), 0);
    assert_int_equal(symlink("absolute", "bin/relative"), 0);
    expect(RUN(.argv = STRINGS("bin/relative", "--help")), 0, "  Build fxtlint", "");
}

static void lists_its_commands(void **state) {
    (void)state;
    static const char dev[] = TOOLS "/dev";
    expect(RUN(.argv = STRINGS(dev, "--help")), 0, "  Build fxtlint", "");
    expect(RUN(.argv = STRINGS(dev, "lib/build")), 2, "", "unknown command 'lib/build'");
}

static void counts_cases_and_crashes(void **state) {
    (void)state;
    static const char counter[] = TOOLS "/dev.d/lib/count_results.py";
    static const char log[] =
        "{\"result\": \"OK\", \"stdout\": \"[ RUN      ] a\\n[       OK ] a\\n[ RUN      ] b\\n"
        "[  SKIPPED ] b\\n\"}\n"
        "{\"result\": \"FAIL\", \"stdout\": \"[ RUN      ] leaks\\n[       OK ] leaks\\n\"}\n"
        "{\"result\": \"FAIL\", \"stdout\": \"[ RUN      ] a\\n[ RUN      ] b\\n\"}\n"
        "{\"result\": \"TIMEOUT\"}\n{\"result\": \"OK\"}\n{\"result\": \"SKIP\"}\n";
    write_file("log", log, sizeof log - 1);
    expect(RUN(.argv = STRINGS("python3", counter, "log")), 0, "3 4 2\n", "");
    write_file("log", "", 0);
    expect(RUN(.argv = STRINGS("python3", counter, "log")), 1, "", "no test ran");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(installs_only_what_is_lacking), scratch_test(uses_sudo_when_not_root),
        scratch_test(lists_the_packages_elsewhere),  scratch_test(lists_its_commands),
        scratch_test(counts_cases_and_crashes),      scratch_test(speaks_of_homebrew_on_macos),
        scratch_test(starts_through_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
