/* The cases themselves: how many, that they are what they claim, and that we pass them. */
#include <stdio.h>

#include <fxtlint/parser.h>

#include "core/array.h"
#include "harness.h"

static int order_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void check_list(const char *side, size_t least) {
    static char *names[4096];
    struct run run = CONFORM(side, "--list", "--verbose");
    size_t count = 0;
    for (char *line = strtok(run.out, "\n"); line; line = strtok(NULL, "\n")) {
        char *tab = strchr(line, '\t');
        require(tab && tab[strlen(tab) - 1] == '.', "no requirement: %s", line);
        *tab = '\0';
        assert_int_equal(line[strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789/_-")], '\0');
        assert_in_range(count, 0, COUNT_OF(names) - 1);
        names[count++] = line;
    }
    assert_true(count >= least);
    qsort((void *)names, count, sizeof *names, order_names);
    for (size_t i = 1; i < count; i++) {
        assert_string_not_equal(names[i - 1], names[i]);
    }
    run_free(&run);
}

static void each_has_a_name_of_its_own_and_a_requirement(void **state) {
    (void)state;
    check_list("reader", 1900);
    check_list("writer", 1300);
}

static bool count_error(void *context, const struct fxtlint_finding *finding) {
    *(size_t *)context += finding->rule->severity == FXTLINT_ERROR;
    return true;
}

static bool has_error(const char *name) {
    char path[256];
    size_t length = 0;
    size_t errors = 0;
    snprintf(path, sizeof path, "out/reader/%s.fxt", name);
    char *trace = read_file(path, &length);
    struct fxtlint_parser *parser = fxtlint_parser_new(count_error, &errors);
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    assert_true(fxtlint_parser_push(parser, trace, length) <= FXTLINT_ENOUGH);
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
    fxtlint_parser_free(parser);
    free(trace);
    return errors > 0;
}

static void exported_traces_are_valid_or_faulty_as_they_claim(void **state) {
    (void)state;
    expect(CONFORM("reader", "--export", "out", "--case", "basic", "--case", "cut", "--case",
                   "faulty/file", "--case", "unspecified"),
           0, "", "");
    char *index = read_file("out/reader/index.tsv", NULL);
    size_t count = 0;
    assert_string_equal(strtok(index, "\n"), "name\tgrading\trequirement");
    for (char *name = strtok(NULL, "\t"); name; name = strtok(NULL, "\t"), count++) {
        const char *grading = strtok(NULL, "\t");
        assert_non_null(strtok(NULL, "\n"));
        require(strcmp(grading, "observe") == 0 ||
                    has_error(name) == (strcmp(grading, "exact") != 0),
                "%s is not what \"%s\" says", name, grading);
    }
    assert_true(count >= 100);
    free(index);
}

/* Worked out from the specification, so that the encoder is not its own witness. */
static void a_basic_case_has_these_bytes_and_lines(void **state) {
    static const char trace[] = "\x10\x00\x04\x46\x78\x54\x16\x00"
                                "\x30\x00\x11\x00\x00\x00\xa0\x00"
                                "provider-1\0\0\0\0\0\0"
                                "\x21\0\0\0\0\0\0\0"
                                "\x00\xca\x9a\x3b\0\0\0\0"
                                "\x74\x00\x00\x00\x03\x80\x0a\x80"
                                "\x64\0\0\0\0\0\0\0\x0a\0\0\0\0\0\0\0\x0b\0\0\0\0\0\0\0"
                                "gfx\0\0\0\0\0draw frame\0\0\0\0\0\0";
    size_t length = 0;
    (void)state;
    expect(CONFORM("reader", "--export", "a/b", "--case", "basic/instant"), 0, "", "");
    char *bytes = read_file("a/b/reader/basic/instant.fxt", &length);
    assert_int_equal(length, sizeof trace - 1);
    assert_memory_equal(bytes, trace, length);
    free(bytes);
    char *lines = read_file("a/b/reader/basic/instant.jsonl", NULL);
    assert_contains(lines, "\n{\"type\": \"instant\", \"provider\": 1, \"ts\": \"100\", \"pid\": "
                           "\"10\", \"tid\": \"11\", \"category\": \"gfx\", \"name\": \"draw "
                           "frame\", \"args\": []}\n");
    free(lines);
    assert_int_equal(count_entries("a/b/reader/basic"), 2);
    expect(CONFORM("writer", "--export", "a/b/reader/index.tsv/x"), 2, "",
           "cannot write a/b/reader/index.tsv/x/writer/basic/instant.jsonl: Not a directory");
}

static void what_would_run_is_exported(void **state) {
    (void)state;
    write_text("declared.json", "{\"types\": [\"log\"]}");
    expect(CONFORM("reader", "--declare", "declared.json", "--export", ".", "--case", "basic",
                   "--case", "faulty/log/size-zero"),
           0, "", "");
    assert_int_equal(count_entries("reader/basic"), 2);
    assert_int_equal(count_entries("reader/faulty/log"), 1);
    expect(CONFORM("writer", "--export", ".", "--case", "value", "--skip", "value/int32"), 0, "",
           "");
    assert_int_equal(count_entries("writer/value/bool"), 2);
    assert_int_equal(count_entries("writer/value"), 7);
}

static void a_seed_names_the_same_cases(void **state) {
    static const char *const seeds[] = {"7", "7", "8"};
    char *texts[3];
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        char path[64];
        expect(
            CONFORM("writer", "--random", i == 0 ? "2" : "3", "--seed", seeds[i], "--export", "."),
            0, "", "");
        snprintf(path, sizeof path, "writer/random/%s/2.jsonl", seeds[i]);
        texts[i] = read_file(path, NULL);
    }
    assert_string_equal(texts[0], texts[1]);
    assert_string_not_equal(texts[0], texts[2]);
    for (size_t i = 0; i < 3; i++) {
        free(texts[i]);
    }
}

static void our_adapters_pass_generated_cases(void **state) {
    (void)state;
    expect(CONFORM("reader", "--random", "40", "--", READER), 0, "40 passed, 0 failed", "");
    expect(CONFORM("writer", "--random", "40", "--", WRITER), 0, "40 passed, 0 failed", "");
}

static void programs_that_do_nothing_decode_nothing(void **state) {
    static const char *const programs[] = {"true", "false", "cat"};
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        expect(CONFORM("reader", "--case", "*/instant", "--case", "cut/log", "--case", "dialect",
                       "--case", "sequence/every-type", "--", programs[i]),
               1, "\n0 passed, ", "");
        expect(
            CONFORM("writer", "--case", "*/instant", "--case", "second-trace", "--", programs[i]),
            1, "\n0 passed, ", "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_has_a_name_of_its_own_and_a_requirement),
        scratch_test(exported_traces_are_valid_or_faulty_as_they_claim),
        scratch_test(a_basic_case_has_these_bytes_and_lines),
        scratch_test(what_would_run_is_exported),
        scratch_test(a_seed_names_the_same_cases),
        scratch_test(our_adapters_pass_generated_cases),
        scratch_test(programs_that_do_nothing_decode_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
