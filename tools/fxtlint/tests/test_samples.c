/* Traces that other people's programs wrote. */
#include <stdbool.h>
#include <stdio.h>

#include "core/array.h"
#include "harness.h"

static const char *fxt_sample(const char *name) {
    char relative[300];
    snprintf(relative, sizeof relative, "fxt/%s", name);
    const char *path = sample_path(relative);
#ifndef FXL_HAVE_ZLIB
    skip();
#endif
    return path;
}

static bool has_finding(json_object *file, const char *severity, const char *record) {
    for (size_t i = 0; i < length_at(file, "/findings"); i++) {
        json_object *finding = json_object_array_get_idx(json_at(file, "/findings"), i);
        if (strcmp(text_at(finding, "/severity"), severity) == 0 &&
            (strcmp(record, "-") == 0 ||
             number_at(finding, "/record") == strtoll(record, NULL, 10))) {
            return true;
        }
    }
    return false;
}

static void check_verdict(const char *name, const char *verdict, const char *record) {
    bool faulty = strcmp(verdict, "error") == 0 || strcmp(verdict, "damaged") == 0;
    json_object *root =
        parse_report(LINT("--format=json", "--max-per-rule=0", fxt_sample(name)), faulty ? 1 : 0);
    json_object *file = json_at(root, "/files/0");
    bool holds = strcmp(verdict, "no-error") == 0;
    if (faulty) {
        holds = has_finding(file, "error", record);
    } else if (strcmp(verdict, "warning") == 0) {
        holds = has_finding(file, "warning", record);
    } else if (strcmp(verdict, "clean") == 0) {
        holds = length_at(file, "/findings") == 0;
    }
    require(holds, "%s is not \"%s\" at %s: %s", name, verdict, record,
            json_object_to_json_string(file));
    json_object_put(root);
}

static void each_gets_its_verdict(void **state) {
    (void)state;
    char *table = read_file(fxt_sample("expected.tsv"), NULL);
    size_t rows = 0;
    (void)strtok(table, "\n"); /* the heading */
    for (const char *row = strtok(NULL, "\n"); row != NULL; row = strtok(NULL, "\n")) {
        char name[200];
        char verdict[20];
        char record[20];
        assert_int_equal(sscanf(row, "%199[^\t]\t%19[^\t]\t%19[^\t]", name, verdict, record), 3);
        check_verdict(name, verdict, record);
        rows++;
    }
    free(table);
    assert_true(rows > 0);
}

static void lost_framing_is_reported_briefly(void **state) {
    (void)state;
    static const char *const names[] = {"ftfrs-string-arg-13-bytes.fxt", "fxtcpp-blob-40k.fxt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_object *root = parse_report(LINT("--format=json", fxt_sample(names[i])), 1);
        assert_in_range(number_at(root, "/errors") + number_at(root, "/warnings"), 1, 3);
        json_object_put(root);
    }
}

static void a_pipe_gives_the_same_findings(void **state) {
    (void)state;
    const char *path = fxt_sample("magictrace-c-demo.fxt.gz");
    size_t length = 0;
    char *bytes = read_file(path, &length);
    json_object *direct = parse_report(LINT("--format=json", "--notes", path), 0);
    json_object *piped = parse_report(RUN(.argv = STRINGS(FXTLINT, "--format=json", "--notes", "-"),
                                          .input = bytes, .input_length = length),
                                      0);
    assert_int_equal(number_at(piped, "/records"), 474704);
    assert_int_equal(number_at(piped, "/warnings"), 0);
    assert_true(length_at(piped, "/files/0/findings") > 0);
    assert_true(json_object_equal(json_at(direct, "/files/0/findings"),
                                  json_at(piped, "/files/0/findings")));
    json_object_put(direct);
    json_object_put(piped);
    free(bytes);
}

static void the_reference_parser_agrees(void **state) {
    (void)state;
    const char *path = fxt_sample("ocamltrace-all.fxt");
    struct run usual = LINT("--notes", path);
    expect(LINT("--notes", "--no-accept-path", path), 1, usual.out, "");
    run_free(&usual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gets_its_verdict),
        cmocka_unit_test(lost_framing_is_reported_briefly),
        cmocka_unit_test(a_pipe_gives_the_same_findings),
        cmocka_unit_test(the_reference_parser_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
