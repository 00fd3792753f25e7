#include <stdio.h>

#include "core/array.h"
#include "support/files.h"
#include "support/run.h"
#include "support/text.h"

#define REPORT(...) RUN(.argv = STRINGS(FXTCONFORM, "report", __VA_ARGS__))

/* JSON is written with ` for each quote. */
#define HEADING(mode, name) \
    "{`version`:1,`mode`:`" mode "`,`implementation`:{`name`:`" name "`,`version`:`1.2`}"
#define RESULTS(mode, name, cases) HEADING(mode, name) ",`cases`:[" cases "]}"
#define FULL_CASE(name, requirement, verdict, known, text)                                      \
    "{`name`:`" name "`,`requirement`:`" requirement "`,`verdict`:`" verdict "`,`known`:" known \
    ",`message`:`m-" text "`,`expected`:`e-" text "`,`observed`:`o-" text "`,`stderr`:`s-" text \
    "`,`rerun`:`r-" text "`}"
#define CASE(name, requirement, verdict) FULL_CASE(name, requirement, verdict, "false", "")
#define SIMPLE RESULTS("reader", "toy", CASE("g/a", "R", "pass"))

#define PASSED "title='passed'>&#x2713;"
#define FAILED "title='failed'>&#x2717;"

static void write_json(const char *path, const char *text) {
    char *json = with_quotes(text, '`');
    write_text(path, json);
    free(json);
}

/* Checks that the page has these parts in this order, and frees it. */
static void expect_page(struct run run, const char *const *parts) {
    assert_status(run, 0);
    assert_string_equal(run.err, "");
    const char *rest = run.out;
    for (; *parts != NULL; parts++) {
        assert_contains(rest, *parts);
        rest = strstr(rest, *parts) + strlen(*parts);
    }
    run_free(&run);
}

static void groups_cases_and_totals_them(void **state) {
    (void)state;
    /* clang-format off */
    write_json("r", RESULTS("reader", "toy",
        CASE("z/1", "Second", "pass") "," CASE("a/1", "Second", "observed") ","
        CASE("z/2", "First", "unsupported") "," CASE("z/3", "Second", "fail") ","
        CASE("z/4", "Second", "pass")));
    expect_page(REPORT("r"), STRINGS(
        "5 cases", PASSED "2<", FAILED "1<", "&#x25cf;1<", "&#x2298;1<", "pass style='width:40.00%'",
        "'group failing'", "<h3>z</h3>", PASSED "2<", FAILED "1<", "&#x2298;1<",
        "'requirement failing'", "Second", PASSED "2<", FAILED "1<", "</summary>",
        "'row case'><code>z/1<", "'row case failing'><code>z/3<", "<code>z/4<",
        "'requirement'", "First", "&#x2298;1<", "<code>z/2<",
        "'group'", "<h3>a</h3>", "Second", "<code>a/1<"));
    /* clang-format on */
}

static void lines_up_files_by_mode_and_name(void **state) {
    (void)state;
    write_json("w", RESULTS("writer", "pen", CASE("g/a", "W", "observed")));
    write_json("1",
               RESULTS("reader", "one", CASE("g/a", "R", "pass") "," CASE("g/b", "R", "pass")));
    write_json("2",
               RESULTS("reader", "two", CASE("g/c", "R", "pass") "," CASE("g/a", "S", "fail")));
    write_json("x", RESULTS("exit-only", "tool", CASE("g/a", "X", "pass")));
    expect_page(REPORT("x", "w", "1", "2"),
                STRINGS("<h2>Readers", "one</b> <small>1.2", "two", "3 cases", "<code>g/a<",
                        "one: passed", "two: failed", "<code>g/b<", "one: passed", "not run",
                        "<code>g/c</code><small>not run", "two: passed", "<h2>Writers", "1 case<",
                        "pen: observed", "<h2>Tools", "tool: passed"));
}

static void opens_each_cell_to_its_own_evidence(void **state) {
    (void)state;
    write_json("r", RESULTS("reader", "toy",
                            FULL_CASE("a", "R", "fail", "true", "1") "," FULL_CASE("b", "R", "pass",
                                                                                   "false", "2")));
    expect_page(RUN(.argv = STRINGS(FXTCONFORM, "report", "-"), .input_path = "r"),
                STRINGS("popovertarget=c0", " known</button>", "popover id=c0", "m-1", "Expected",
                        "e-1", "Observed", "o-1", "s-1", "r-1", "popovertarget=c1",
                        "&#x2713;</button>", "popover id=c1", "m-2", "e-2", "o-2", "s-2", "r-2"));
}

#define MARKUP "</pre><script>\\`'&\\u001b\\u202e"
#define INERT "&#60;/pre&#62;&#60;script&#62;&#34;&#39;&#38;\\u001b\\u202e"

static void keeps_every_text_inert(void **state) {
    (void)state;
    write_json("r", RESULTS("reader", MARKUP,
                            FULL_CASE("<script>" MARKUP, MARKUP, "fail", "false",
                                      MARKUP "\\u0000\xc3\xa9\\n")));
    struct run run = REPORT("r");
    assert_lacks(run.out, "<script");
    assert_int_equal(occurrences(run.out, INERT "\\u0000\xc3\xa9\n"), 5);
    expect_page(run, STRINGS("default-src 'none'", "<b>" INERT, "aria-label='" INERT));
}

#define WITH_CAUSE(smallest, symptoms)                                                       \
    HEADING("reader", "toy")                                                                 \
    ",`causes`:[{`key`:`" MARKUP "`,`smallest`:`" smallest "`,`symptoms`:[" symptoms         \
    "],`cases`:[`a`,`b`]}],`cases`:[" CASE("a", "R", "fail") "," FULL_CASE("b", "R", "fail", \
                                                                           "false", "2") "]}"

static void opens_with_the_causes(void **state) {
    (void)state;
    write_json("r", WITH_CAUSE("b", "`first`,`second`"));
    expect_page(REPORT("r"),
                STRINGS("#causes", "<h2>Causes", "toy", "1 cause<", INERT, "also <code>second<",
                        "2 cases", "<code>b<", "r-2", "<h2>Readers"));
    write_json("r", WITH_CAUSE("c", ""));
    expect(REPORT("r"), 2, "", "causes[0]: \"smallest\" names no case");
    write_json("r", WITH_CAUSE("b", "1"));
    expect(REPORT("r"), 2, "", "a symptom is not a string");
}

static void names_what_is_wrong_with_a_file(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"", "the file is empty"},
        {"PASS event/a\n", "line 1, column 1: not a JSON value; results come from"},
        {HEADING("reader", "toy"), "the JSON is cut short"},
        {SIMPLE "\n" SIMPLE, "more follows the document"},
        {"[[[[[[[[[[[[[[[[[[", "over the limit of 16 levels of nesting"},
        {"[`\xff`]", "line 1, column 3: not UTF-8"},
        {"[]", "not a JSON object"},
        {"null\n", "not a JSON object"},
        {"{`version`:1,`files`:[]}", "\"mode\" is missing"},
        {"{`version`:`1`}", "\"version\" is of type string, not number"},
        {"{`version`:2}", "version 2, but this release reads version 1"},
        {"{`version`:1,`mode`:`reader`,`implementation`:{}}",
         "implementation: \"name\" is missing"},
        {RESULTS("lis\\u001btener", "toy", ""), "unknown mode \"lis\\x1btener\""},
        {RESULTS("reader", "toy", ""), "\"cases\" is empty"},
        {RESULTS("reader", "toy", CASE("a", "R", "pass") ",null"), "cases[1]: not a JSON object"},
        {RESULTS("reader", "toy", CASE("a", "R", "ok")), "cases[0]: unknown verdict \"ok\""},
        {RESULTS("reader", "toy", CASE("a\\u0000b", "R", "pass")), "\"name\" holds a NUL"},
        {RESULTS("reader", "toy", FULL_CASE("a", "R", "pass", "null", "")),
         "\"known\" is of type null, not boolean"},
        {RESULTS("reader", "toy", CASE("a", "R", "pass") "," CASE("a", "S", "fail")),
         "the case \"a\" appears twice"},
    };
    write_json("good", SIMPLE);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_json("bad", files[i][0]);
        struct run run = REPORT("bad", "good", "-o", "page");
        assert_contains(run.err, "fxtconform report: bad: ");
        expect(run, 2, "", files[i][1]);
        assert_int_equal(count_entries("."), 2);
    }
    expect(REPORT("absent", "."), 2, "", "absent: No such file or directory\n");
    expect(REPORT("absent", "."), 2, "", ".: Is a directory\n");
}

static void refuses_past_its_limits(void **state) {
    (void)state;
    write_json("r", SIMPLE);
    const char *argv[2 + 65 + 1] = {FXTCONFORM, "report"};
    for (size_t i = 2; i < 2 + 64; i++) {
        argv[i] = "r";
    }
    expect(RUN(.argv = argv), 0, "--columns:64", "");
    argv[2 + 64] = "r";
    expect(RUN(.argv = argv), 2, "", "at most 64 result files");

    static const char endless[] = "(cat r; yes '' 2>/dev/null) | \"$0\" report -";
    expect(RUN(.argv = STRINGS("/bin/sh", "-c", endless, FXTCONFORM)), 2, "", "limit of 128 MiB");
}

static void writes_the_page_whole_or_fails(void **state) {
    (void)state;
    write_json("r", SIMPLE);
    expect(RUN(.argv = STRINGS(FXTCONFORM, "report", "r", "-opage"), .file_size_limit = 1000), 2,
           "", "File too large");
    assert_int_equal(count_entries("."), 1);
    expect(REPORT("r", "-o", "page"), 0, "", "");
    char *page = read_file("page", NULL);
    assert_contains(page, "</html>\n");
    free(page);
    expect(REPORT("-o", "page"), 2, "", "no result file was given");
    expect(REPORT("--help"), 0, "--output FILE", "");
}

static void reads_what_the_runner_writes(void **state) {
    (void)state;
    struct run run = RUN(.argv = STRINGS(FXTCONFORM, "reader", "--case", "byte-order/*", "--format",
                                         "json", "-o", "r", "--", "cat"));
    assert_status(run, 1);
    run_free(&run);
    expect_page(REPORT("r"), STRINGS("<b>cat</b>", "<h3>byte-order</h3>", "cat: failed"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(groups_cases_and_totals_them),
        scratch_test(lines_up_files_by_mode_and_name),
        scratch_test(opens_each_cell_to_its_own_evidence),
        scratch_test(opens_with_the_causes),
        scratch_test(keeps_every_text_inert),
        scratch_test(names_what_is_wrong_with_a_file),
        scratch_test(refuses_past_its_limits),
        scratch_test(writes_the_page_whole_or_fails),
        scratch_test(reads_what_the_runner_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
