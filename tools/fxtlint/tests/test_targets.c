/* The rules of targets are options like any others. */
#include <stdio.h>

#include "fxt/timeline/order.h"
#include "harness.h"
#include "policy.h"

static const char big_endian[] = DOCS "/../corpus/targets/warning-perfetto-big-endian.fxt";
static const char overflowed[] = DOCS "/../corpus/fxt/error-writer-two-long-strings.fxt";
static const char deep[] = DOCS "/../corpus/targets/warning-perfetto-deep-stack-513.fxt";
static const char ignored[] = DOCS "/../corpus/targets/warning-perfetto-ignored-record.fxt";

static void targets_add_warnings(void **state) {
    (void)state;
    expect(LINT("--strict", big_endian), 0, "0 warnings", "");
    expect(LINT("--target=perfetto", big_endian), 0, "warning[perfetto-big-endian]", "");
    expect(LINT("--target=perfetto", overflowed), 1, "warning[perfetto-large-record]", "");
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

static void check_last_release(const char *name, int last) {
    char path[512];
    snprintf(path, sizeof path, "%s/../corpus/targets/warning-perfetto-%s.fxt", DOCS, name);
    for (int release = last; release <= last + 1; release++) {
        char target[32];
        snprintf(target, sizeof target, "perfetto@%d", release);
        expect(LINT("--strict", "--target", target, path), release == last,
               release == last ? " 1 warning" : " 0 warnings", "");
    }
    expect(LINT("--strict", "--target=perfetto", path), 0, " 0 warnings", "");
    expect(LINT("--strict", "--target=perfetto,perfetto@47", "--target=perfetto@58", path), 1,
           " 1 warning", "");
}

static void a_release_has_its_own_faults(void **state) {
    (void)state;
    check_last_release("deep-stack", 48);
    check_last_release("flow-id-processes", 56);
#ifdef FXL_HAVE_ZSTD
    check_last_release("zstd", 57);
#endif
    expect(LINT("--target=perfetto@48", deep), 0, "the 256th nested", "");
    expect(LINT("--target=perfetto@49", deep), 0, "the 513th nested", "");
    expect(LINT("--explain=perfetto-zstd"), 0, "perfetto, for releases @47 to @57.", "");
    expect(LINT("--explain=perfetto-flow-id", "--format=json"), 0, "\"last_release\": 58", "");
    for (const char *const *target = STRINGS("perfetto@46", "perfetto@59", "perfetto@",
                                             "perfetto@v52", "perfetto@52.0,perfetto");
         *target; target++) {
        expect(LINT("--target", *target, deep), 2, "", "takes a release from @47 to @58, not '@");
    }
    expect(LINT("--target=fuchsia-cpp@52", deep), 2, "", "fuchsia-cpp takes no release");
}

static void a_limit_names_its_option(void **state) {
    (void)state;
    struct run run = LINT("--target=perfetto", "--timeline-memory=4K", deep);
    const char *finding = strstr(run.out, "warning[target-incomplete]");
    require(finding != NULL, "no warning in %s", run.out);
    assert_contains(finding, "limit of 4096 bytes\n      hint  raise the limit with --timeline-");
    run_free(&run);
}

static uint64_t *put_event(uint64_t *at, unsigned type, uint64_t time) {
    bool has_id = fxt_event_has_data_word(type);
    *at++ = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
            fxt_field_put(FXT_F_RECORD_SIZE, has_id ? 5 : 4) |
            fxt_field_put(FXT_F_EVENT_TYPE, type);
    *at++ = time;
    for (int i = has_id ? 3 : 2; i > 0; i--) {
        *at++ = 1;
    }
    return at;
}

static void late_disorder_has_a_pipe_read_again(void **state) {
    (void)state;
    static uint64_t words[4 * FXL_PRELUDE_EVENTS + 64] = {FXT_MAGIC};
    uint64_t *at = put_event(words + 1, FXT_EVENT_FLOW_BEGIN, 9);
    for (size_t i = 0; i < FXL_PRELUDE_EVENTS; i++) {
        at = put_event(at, FXT_EVENT_INSTANT, 10);
    }
    at = put_event(at, FXT_EVENT_FLOW_BEGIN, 8);
    struct run_setup setup = {.argv = STRINGS(FXTLINT, "--warn=perfetto-flow-id", "-"),
                              .input = words,
                              .input_length = (size_t)(at - words) * sizeof *words};
    expect(run_program(&setup), 0, "byte 8: warning[perfetto-flow-id]", "");
    setup.env = STRINGS("TMPDIR=/dev/null/none");
    expect(run_program(&setup), 0, "not checked to the end: they need a second pass", "");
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
        cmocka_unit_test(a_release_has_its_own_faults),
        cmocka_unit_test(a_limit_names_its_option),
        cmocka_unit_test(late_disorder_has_a_pipe_read_again),
        cmocka_unit_test(their_rules_are_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
