#include "core/array.h"
#include "harness.h"
#include "policy.h"

/* clean.fxt; bad.fxt, with 8 errors of one rule; open.fxt, with one warning. */
static void save_traces(void) {
    struct trace *trace = new_trace();
    add_event(trace, BEGIN, 1);
    save(trace, "open.fxt");
    add_event(trace, END, 2);
    save(trace, "clean.fxt");
    trace = new_trace();
    for (uint64_t i = 0; i < 8; i++) {
        add_reserved_bit(trace);
        add_event(trace, BEGIN, 2 * i);
        add_event(trace, END, 2 * i + 1);
    }
    save(trace, "bad.fxt");
}

static void the_highest_status_wins(void **state) {
    (void)state;
    save_traces();
    expect(LINT("clean.fxt"), 0, "clean.fxt: ok: 3 records, 0 errors, 0 warnings\n", "");
    expect(LINT("open.fxt"), 0, "open.fxt: ok: 2 records, 0 errors, 1 warning\n", "");
    expect(LINT("open.fxt", "--strict"), 1, "open.fxt: failed: ", "");
    expect(LINT("bad.fxt", "clean.fxt"), 1, "2 files: 1 ok, 1 failed; 28 records, 8 errors", "");
    expect(LINT("none.fxt", "bad.fxt", "clean.fxt"), 2, "1 ok, 1 failed, 1 not fully checked",
           "fxtlint: none.fxt: cannot open it: No such file");
}

static void regrades_rules(void **state) {
    (void)state;
    save_traces();
    expect(LINT("--ignore", "reserved-bits", "bad.fxt"), 0, "0 errors, 0 warnings", "");
    expect(LINT("--warn=reserved-bits", "bad.fxt"), 0, "warning[reserved-bits]", "");
    expect(LINT("--ignore=unmatched-begin", "--error=truncated,unmatched-begin", "open.fxt"), 1,
           "error[unmatched-begin]", "");
    expect(LINT("--notes", "--strict", "clean.fxt"), 0, "note[no-provider]", "");
    expect(LINT("--error", "no-provider", "clean.fxt"), 1, "1 error, 0 warnings\n", "");
}

static void folds_repeats_but_counts_them(void **state) {
    (void)state;
    save_traces();
    expect(LINT("bad.fxt"), 1, "bad.fxt: error[reserved-bits]: 3 more not shown", "");
    static const struct {
        const char *cap;
        size_t shown;
    } cases[] = {{"1", 1}, {"8", 8}, {"0", 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_object *root =
            parse_report(LINT("--format=json", "--max-per-rule", cases[i].cap, "bad.fxt"), 1);
        assert_int_equal(length_at(root, "/files/0/findings"), cases[i].shown);
        assert_int_equal(number_at(root, "/files/0/errors"), 8);
        assert_int_equal(number_at(root, "/files/0/counts/reserved-bits"), 8);
        json_object_put(root);
    }
}

static void quiet_prints_findings_only(void **state) {
    (void)state;
    save_traces();
    expect(LINT("--quiet", "clean.fxt", "clean.fxt"), 0, "", "");
    expect(LINT("-q", "bad.fxt"), 1, "error[reserved-bits]", "");
}

static void json_describes_every_file(void **state) {
    (void)state;
    save_traces();
    write_file("empty", "", 0);
    json_object *root =
        parse_report(LINT("--format", "json", "bad.fxt", "none", "empty", "clean.fxt"), 2);
    assert_int_equal(length_at(root, "/files"), 4);
    assert_string_equal(text_at(root, "/files/0/path"), "bad.fxt");
    assert_string_equal(text_at(root, "/files/0/format"), "fxt");
    assert_int_equal(number_at(root, "/files/0/records"), 25);
    json_object *finding = json_at(root, "/files/0/findings/1");
    assert_string_equal(text_at(finding, "/rule"), "reserved-bits");
    assert_string_equal(text_at(finding, "/severity"), "error");
    assert_int_equal(number_at(finding, "/record"), 88);
    assert_int_equal(number_at(finding, "/offset"), 88);
    assert_string_equal(text_at(finding, "/word/bad_bits"), "0x0000002000000000");
    assert_string_equal(text_at(finding, "/word/fields/1/value"), "0x2");
    assert_contains(text_at(root, "/files/1/failure"), "No such file");
    assert_string_equal(text_at(root, "/files/2/findings/0/rule"), "not-a-trace");
    assert_string_equal(text_at(root, "/files/2/format"), "unknown");
    assert_int_equal(length_at(root, "/files/3/findings"), 0);
    assert_int_equal(number_at(root, "/errors"), 9);
    json_object_put(root);
}

static void a_limit_names_its_option(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    for (uint64_t provider = 1; provider < 10000; provider++) {
        add_word(trace, 0x10010 | provider << 20);
    }
    save(trace, "providers.fxt");
    expect(LINT("providers.fxt"), 0, "ok", "");
    json_object *root =
        parse_report(LINT("--format=json", "--table-memory=64K", "providers.fxt"), 2);
    assert_contains(text_at(root, "/files/0/failure"), "--table-memory");
    json_object_put(root);

    trace = new_trace();
    for (uint64_t time = 0; time < 4000; time++) {
        add_event(trace, BEGIN, time);
    }
    save(trace, "deep.fxt");
    expect(LINT("--timeline-memory=8K", "deep.fxt"), 0, "--timeline-memory", "");
}

static void refuses_bad_usage(void **state) {
    (void)state;
    expect(RUN(.argv = STRINGS(FXTLINT)), 2, "", "no trace given");
    expect(LINT("--ignore", "reserved_bit", "x"), 2, "", "did you mean 'reserved-bits'?");
    expect(LINT("--explain", "utf8"), 2, "", "did you mean 'invalid-utf8'?");
    expect(LINT("--warn", "truncated,", "x"), 2, "", "unknown rule ''; --list-rules");
    expect(LINT("--format", "xml", "x"), 2, "", "text, json, sarif, junit or github");
    expect(LINT("--table-memory", "0", "x"), 2, "", "more than 0");
    expect(LINT("-", "-"), 2, "", "only once");
    expect(LINT("--list-rules", "x"), 2, "", "no PATH");
}

static void describes_itself(void **state) {
    (void)state;
    expect(LINT("--help"), 0, "--max-per-rule N", "");
    expect(LINT("--version"), 0, "fxtlint " FXTLINT_VERSION "\n", "");
    expect(LINT("--explain", "truncated"), 0, "error[truncated]: ", "");
    struct run list = LINT("--list-rules");
    size_t count = 0;
    for (; rule_at(count) != NULL; count++) {
        assert_contains(list.out, rule_at(count)->id);
    }
    run_free(&list);
    json_object *root = parse_report(LINT("--list-rules", "--format=json"), 0);
    assert_int_equal(length_at(root, "/rules"), count);
    json_object_put(root);
}

static void the_rules_page_is_current(void **state) {
    (void)state;
    struct run run = RUN(.argv = STRINGS(RULES_PAGE));
    char *page = read_file(DOCS "/rules.md", NULL);
    require(strcmp(run.out, page) == 0, "docs/rules.md is stale: run tools/dev docs");
    free(page);
    run_free(&run);
}

static void the_manual_has_every_option(void **state) {
    (void)state;
    struct run help = LINT("--help");
    char *page = read_file(DOCS "/fxtlint.md", NULL);
    for (const char *word = strtok(help.out, " ,\n"); word != NULL; word = strtok(NULL, " ,\n")) {
        require(strncmp(word, "--", 2) != 0 || strstr(page, word) != NULL, "%s is missing", word);
    }
    free(page);
    run_free(&help);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_highest_status_wins),       scratch_test(regrades_rules),
        scratch_test(folds_repeats_but_counts_them), scratch_test(quiet_prints_findings_only),
        scratch_test(json_describes_every_file),     scratch_test(a_limit_names_its_option),
        cmocka_unit_test(refuses_bad_usage),         cmocka_unit_test(describes_itself),
        cmocka_unit_test(the_rules_page_is_current), cmocka_unit_test(the_manual_has_every_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
