/* The rules of targets are options like any others. */
#include "harness.h"
#include "policy.h"

static const char big_endian[] = DOCS "/../corpus/targets/warning-perfetto-big-endian.fxt";
static const char deep[] = DOCS "/../corpus/targets/warning-perfetto-deep-stack.fxt";
static const char ignored[] = DOCS "/../corpus/targets/warning-perfetto-ignored-record.fxt";

static void targets_add_warnings(void **state) {
    (void)state;
    expect(LINT("--strict", big_endian), 0, "0 warnings", "");
    expect(LINT("--target=perfetto", big_endian), 0, "warning[perfetto-big-endian]", "");
    expect(LINT("--target=fuchsia-cpp", "--strict", big_endian), 1, "1 warning", "");
    expect(LINT("--target=perfetto,fuchsia-rust", "--target=fuchsia-cpp", big_endian), 0,
           "3 warnings", "");
    expect(LINT("--target=perfetto,fuchsia", "x"), 2, "", "or fuchsia-rust, not 'fuchsia'");
}

static void their_rules_can_be_regraded_and_capped(void **state) {
    (void)state;
    expect(LINT("--ignore=perfetto-deep-stack", "--target=perfetto", deep), 0, "0 warnings", "");
    expect(LINT("--error=perfetto-deep-stack", deep), 1, "error[perfetto-deep-stack]", "");
    expect(LINT("--warn=perfetto-flow-id", deep), 0, "0 warnings", "");
    expect(LINT("--target=perfetto", ignored), 0, "[perfetto-ignored-record]: 5 more not", "");
}

static void a_limit_names_its_option(void **state) {
    (void)state;
    struct run run = LINT("--target=perfetto", "--timeline-memory=4K", deep);
    const char *finding = strstr(run.out, "warning[target-incomplete]");
    require(finding != NULL, "no warning in %s", run.out);
    assert_contains(finding, "limit of 4096 bytes\n      hint  raise the limit with --timeline-");
    run_free(&run);
}

static void their_rules_are_described(void **state) {
    (void)state;
    expect(LINT("--explain=fuchsia-rust-bare-blob"), 0, "Checked with --target fuchsia-rust", "");
    expect(LINT("--list-rules", "--format=sarif"), 2, "", "text or json only");
    char *page = read_file(DOCS "/targets.md", NULL);
    for (size_t i = 0; i < TARGET_RULE_COUNT; i++) {
        assert_contains(page, fxl_target_rules[i].id);
    }
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_add_warnings),
        cmocka_unit_test(their_rules_can_be_regraded_and_capped),
        cmocka_unit_test(a_limit_names_its_option),
        cmocka_unit_test(their_rules_are_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
