/* What GitHub needs of annotations, the job summary and SARIF. */
#include <stdio.h>

#include <fxtlint/format.h>

#include "github/digest.h"
#include "harness.h"
#include "support/text.h"

#define IN_STEP(...)                                              \
    RUN(.argv = STRINGS(FXTLINT, "--format=github", __VA_ARGS__), \
        .env = STRINGS("GITHUB_STEP_SUMMARY=summary.md"))

static void save_faulty(const char *path, size_t errors, size_t warnings) {
    struct trace *trace = new_trace();
    for (size_t i = 0; i < errors; i++) {
        add_reserved_bit(trace);
    }
    for (size_t i = 0; i < warnings; i++) {
        add_event(trace, END, i);
    }
    save(trace, path);
}

static void ten_annotations_go_to_different_rules_and_files(void **state) {
    (void)state;
    for (int i = 0; i < 14; i++) {
        char path[32];
        snprintf(path, sizeof path, "%02d.fxt", i);
        save_faulty(path, 5, i == 0 ? 5 : i == 13);
    }
    struct trace *trace = new_trace();
    add_word(trace, 0x44);
    save(trace, "last.fxt");
    struct run run = IN_STEP(".", "missing.fxt");
    assert_status(run, 2);
    assert_int_equal(occurrences(run.out, "\n::error "), 10);
    assert_int_equal(occurrences(run.out, "\n::error file=./00.fxt,"), 1);
    assert_int_equal(occurrences(run.out, "\n::error file=./07.fxt,"), 1);
    assert_contains(run.out, "::error file=./last.fxt,title=fxtlint truncated::");
    assert_contains(run.out, "::error file=missing.fxt,title=fxtlint could not check it::");
    assert_int_equal(occurrences(run.out, "\n::warning "), 6);
    assert_int_equal(occurrences(run.out, "error[reserved-bits]"), 14 * 5);
    assert_contains(run.out, "GitHub keeps 10");
    char *summary = read_file("summary.md", NULL);
    assert_contains(summary, "16 files: 0 ok, 15 failed, 1 not fully checked; 71 errors");
    assert_int_equal(occurrences(summary, "| error | reserved-bits | byte "), 14 * 5);
    assert_contains(summary, "| `missing.fxt` | not fully checked: `cannot open it");

    struct run parallel = IN_STEP("-j3", ".", "missing.fxt");
    assert_string_equal(parallel.out, run.out);
    char *both = read_file("summary.md", NULL);
    assert_memory_equal(both, summary, strlen(summary));
    assert_string_equal(both + strlen(summary), summary);
    free(both);
    free(summary);
    run_free(&parallel);
    run_free(&run);
}

static void a_finding_in_a_text_is_annotated_on_its_line(void **state) {
    (void)state;
    struct run run = IN_STEP(DOCS "/../corpus/ctf/error-syntax");
    assert_contains(run.out, "error-syntax/metadata,line=");
    assert_lacks(run.out, "GitHub keeps");
    expect(run, 1, ",col=", "");
}

static void the_summary_stays_within_its_limit(void **state) {
    (void)state;
    save_faulty("big.fxt", 12000, 1);
    save_faulty("clean.fxt", 0, 0);
    static char earlier[300000];
    memset(earlier, '\n', sizeof earlier);
    write_file("summary.md", earlier, sizeof earlier);
    expect(IN_STEP("-j2", "--max-per-rule=0", "big.fxt", "clean.fxt"), 1, "::warning file=big", "");
    size_t length = 0;
    char *summary = read_file("summary.md", &length);
    assert_in_range(length, MOST_SUMMARY_BYTES - 2000, MOST_SUMMARY_BYTES);
    assert_contains(summary, "error reserved-bits: 12000<br>warning unmatched-end: 1 |");
    assert_contains(summary, " |\n\nMore rows do not fit");
    free(summary);
}

static void the_summary_keeps_text_as_text(void **state) {
    (void)state;
    save_faulty("a`|<b>[c](d)\n@e", 0, 0);
    expect(IN_STEP("a`|<b>[c](d)\n@e"), 0, "ok", "");
    char *summary = read_file("summary.md", NULL);
    assert_contains(summary, "### fxtlint: ok\n");
    assert_contains(summary, "\n| `a\\x60\\x7c<b>[c](d)\\n@e` | ok | 1 |\n");
    free(summary);
}

static void only_that_format_writes_a_summary_and_it_must(void **state) {
    (void)state;
    save_faulty("t.fxt", 0, 0);
    expect(IN_STEP("--format=text", "t.fxt"), 0, "ok", "");
    assert_int_equal(count_entries("."), 1);
    expect(RUN(.argv = STRINGS(FXTLINT, "--format=github", "t.fxt"),
               .env = STRINGS("GITHUB_STEP_SUMMARY=.")),
           2, "ok", "cannot write the job summary to .: ");
}

/* Of a begin for each letter, after `filler` sound events. */
static json_object *sarif_of(const char *path, const char *names, uint64_t filler) {
    struct trace *trace = new_trace();
    for (uint64_t i = 0; i < filler; i++) {
        add_event(trace, i % 2 == 0 ? BEGIN : END, i);
    }
    for (; *names != '\0'; names++) {
        add_word(trace, FXT_RECORD_EVENT | fxt_field_put(FXT_F_RECORD_SIZE, 5) |
                            fxt_field_put(FXT_F_EVENT_TYPE, BEGIN) |
                            fxt_field_put(FXT_F_EVENT_NAME, FXT_INLINE_STRING | 1));
        add_word(trace, filler);
        add_word(trace, filler + 1);
        add_word(trace, filler + 2);
        add_word(trace, (uint8_t)*names);
    }
    save(trace, path);
    struct run run = LINT("--format=sarif", "--max-per-rule=3", path);
    json_object *root = json_tokener_parse(run.out);
    run_free(&run);
    return root;
}

static const char *fingerprint(json_object *root, int result) {
    char pointer[100];
    snprintf(pointer, sizeof pointer,
             "/runs/0/results/%d/locations/0/physicalLocation/region/startLine", result);
    assert_int_equal(number_at(root, pointer), 1);
    snprintf(pointer, sizeof pointer,
             "/runs/0/results/%d/partialFingerprints/primaryLocationLineHash", result);
    return text_at(root, pointer);
}

static void a_fingerprint_outlasts_a_new_recording(void **state) {
    (void)state;
    json_object *old = sarif_of("t.fxt", "abba", 0);
    json_object *new = sarif_of("./t.fxt", "bbcc", 6);
    json_object *other = sarif_of("u.fxt", "a", 0);
    for (int i = 0; i < 4; i++) {
        assert_string_not_equal(fingerprint(old, i), fingerprint(other, 0));
        for (int j = 0; j < i; j++) {
            assert_string_not_equal(fingerprint(old, i), fingerprint(old, j));
        }
    }
    assert_string_equal(fingerprint(old, 1), fingerprint(new, 0));
    assert_string_equal(fingerprint(old, 2), fingerprint(new, 1));
    assert_string_not_equal(fingerprint(old, 0), fingerprint(new, 2));
    assert_string_equal(fingerprint(old, 3), fingerprint(new, 3));
    json_object_put(old);
    json_object_put(new);
    json_object_put(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(ten_annotations_go_to_different_rules_and_files),
        scratch_test(a_finding_in_a_text_is_annotated_on_its_line),
        scratch_test(the_summary_stays_within_its_limit),
        scratch_test(the_summary_keeps_text_as_text),
        scratch_test(only_that_format_writes_a_summary_and_it_must),
        scratch_test(a_fingerprint_outlasts_a_new_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
