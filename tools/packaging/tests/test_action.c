/* The action runs from a copy whose tools/dev is a stand-in, against a release in a folder. */
#include "support/files.h"
#include "support/run.h"

#define COMMIT "0123456789abcdef0123456789abcdef01234567"
#define TAG "v" FXTLINT_VERSION
#define RELEASE "owner/name/releases/download/" TAG
#define ARCHIVE "fxtlint-" FXTLINT_VERSION "-macos-arm64"

/* Each stand-in prints its name and its arguments. uname makes the platform the same everywhere. */
static const char make_release[] =
    "mkdir -p action/tools/packaging path " RELEASE " " ARCHIVE "/bin;"
    "for file in meson.build tools/action.sh tools/packaging/download.sh; do"
    "    cp \"$0/$file\" action/$file;"
    "done;"
    "add() { printf '#!/bin/sh\\n%s\\n' \"$2\" >$1; chmod +x $1; };"
    "add action/tools/dev 'echo \"built $*\"';"
    "add " ARCHIVE "/bin/fxtlint 'echo \"released $*\"; [ $1 = --version ]';"
    "add path/uname '[ $1 = -s ] && echo Darwin || echo arm64';"
    "pack() { tar -czf " RELEASE "/" ARCHIVE ".tar.gz " ARCHIVE ";"
    "    (cd " RELEASE " && sha256sum COMMIT *.gz >SHA256SUMS); };"
    "echo " COMMIT " >" RELEASE "/COMMIT; pack; eval \"$1\"";

static const char run_step[] =
    "export PATH=$PWD/path:$PATH RUNNER_TEMP=$PWD FXTLINT_SERVER=file://$PWD FXTLINT_REF=$0;"
    "export FXTLINT_REPOSITORY=owner/name FXTLINT_PATHS='a b' FXTLINT_TARGET='x, y';"
    "FXTLINT_STRICT=true exec bash action/tools/action.sh";

#define ARGUMENTS " --format=github --target=x,y --strict -- a b\n"

/* `change` is a shell command that alters the release. */
static struct run run_action(const char *ref, const char *change) {
    expect(RUN(.argv = STRINGS("sh", "-ec", make_release, SOURCE_ROOT, change)), 0, "", "");
    return RUN(.argv = STRINGS("sh", "-c", run_step, ref));
}

static void expect_build(struct run run, const char *reason) {
    assert_contains(run.out, reason);
    expect(run, 0, "\nbuilt lint" ARGUMENTS, "");
}

static void takes_the_release_of_a_tag_or_its_commit(void **state) {
    (void)state;
    expect(run_action(TAG, ""), 1, "\nreleased" ARGUMENTS, "");
    expect(run_action(COMMIT, ""), 1, "\nreleased" ARGUMENTS, "");
}

static void builds_what_has_no_release(void **state) {
    (void)state;
    expect_build(run_action("main", ""), "not pinned");
    expect_build(run_action("", ""), "not pinned");
    expect_build(run_action("ffffffffffffffffffffffffffffffffffffffff", ""), "another commit");
    expect_build(run_action(TAG, "rm " RELEASE "/SHA256SUMS"), "there is no release " TAG);
    expect_build(run_action(TAG, "add path/uname '[ $1 = -s ] && echo Linux || echo s390x'"),
                 "has no fxtlint-" FXTLINT_VERSION "-linux-s390x.tar.gz");
    expect_build(run_action(TAG, "add path/curl 'printf 404; exit 22'"), "there is no release");
    expect_build(run_action(TAG, "add path/curl 'printf 404; exit 56'"), "there is no release");
}

static void warns_of_a_release_that_cannot_be_used(void **state) {
    (void)state;
    static const char warning[] = "::warning::fxtlint: building from source";
    expect_build(run_action(TAG, "rm " RELEASE "/*.gz"), warning);
    expect_build(run_action(TAG, "add " ARCHIVE "/bin/fxtlint 'exit 126'; pack"), warning);
    expect_build(run_action(TAG, "add path/curl 'printf 503; exit 22'"),
                 "::warning::fxtlint: building from source, as SHA256SUMS could not be downloaded "
                 "(curl's status 22, HTTP 503)");
}

static void expect_refusal(struct run run, const char *file) {
    assert_null(strstr(run.out, "--format"));
    assert_contains(run.out, "does not match its checksum");
    expect(run, 2, file, "");
}

static void stops_at_a_wrong_checksum(void **state) {
    (void)state;
    expect_refusal(run_action(TAG, "echo >>" RELEASE "/" ARCHIVE ".tar.gz"),
                   "::error::fxtlint: " ARCHIVE);
    expect_refusal(run_action(COMMIT, "echo >>" RELEASE "/COMMIT"), "::error::fxtlint: COMMIT");
}

static void stops_on_windows(void **state) {
    (void)state;
    struct run run = run_action(TAG, "add path/uname 'echo MINGW64_NT-10.0'");
    assert_null(strstr(run.out, "--format"));
    expect(run, 2, "::error::fxtlint: the action does not run on Windows", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(takes_the_release_of_a_tag_or_its_commit),
        scratch_test(builds_what_has_no_release),
        scratch_test(warns_of_a_release_that_cannot_be_used),
        scratch_test(stops_at_a_wrong_checksum),
        scratch_test(stops_on_windows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
