/* fxttool recover, as a user runs it. */
#include <stdio.h>
#include <unistd.h>

#include "support/files.h"
#include "support/json_pointer.h"
#include "support/run.h"

#if HAS_GZIP
#include <zlib.h>
#endif

#define SHOWCASE SOURCE_ROOT "/golden/archives/showcase.fxt"
#define RECOVER(...) STRINGS(FXTTOOL, "recover", __VA_ARGS__)

enum {
    CUT = 5003
};

/* Makes cut.fxt, and returns the whole trace. */
static char *make_cut_trace(void) {
    char *whole = read_file(SHOWCASE, NULL);
    write_file("cut.fxt", whole, CUT);
    return whole;
}

static size_t expect_prefix(const char *path, const char *whole) {
    size_t length = 0;
    char *bytes = read_file(path, &length);
    assert_memory_equal(bytes, whole, length);
    free(bytes);
    return length;
}

static void the_status_says_whether_anything_changed(void **state) {
    (void)state;
    char *whole = make_cut_trace();
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "out.fxt")), 1, "-5002: dropped[truncated]", "");
    assert_in_range(expect_prefix("out.fxt", whole), CUT - 200, CUT);
    expect(RUN(.argv = RECOVER("out.fxt", "-o", "again.fxt")), 0, "nothing to change", "");
    assert_int_equal(expect_prefix("again.fxt", whole), expect_prefix("out.fxt", whole));
    free(whole);
}

static void without_a_record_nothing_is_written(void **state) {
    (void)state;
    write_file("text", "this is no trace at all", 23);
    write_file("old.fxt", "old", 3);
    expect(RUN(.argv = RECOVER("text", "-o", "new.fxt")), 2, "", "written: this is a text file");
    expect(RUN(.argv = RECOVER("text", "-o", "old.fxt")), 2, "", "no FXT record was found");
    expect(RUN(.argv = RECOVER("absent", "-o", "new.fxt")), 2, "", "absent");
    assert_int_equal(expect_prefix("old.fxt", "old"), 3);
    assert_int_equal(count_entries("."), 2);
}

static void the_input_is_never_replaced(void **state) {
    (void)state;
    char *whole = make_cut_trace();
    assert_int_equal(symlink("cut.fxt", "link"), 0);
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "./cut.fxt")), 2, "", "would replace the input");
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "link")), 2, "", "would replace the input");
    expect(RUN(.argv = RECOVER("-", "-o", "cut.fxt"), .input_path = "cut.fxt"), 2, "", "replace");
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "out", "--report", "link")), 2, "", "of its own");
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "out", "--report", "out")), 2, "", "of its own");
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "new", "--report", "./new")), 2, "", "of its own");
    expect_prefix("new", whole);
    assert_int_equal(expect_prefix("cut.fxt", whole), CUT);
    free(whole);
}

static void in_a_pipe_the_report_goes_to_standard_error(void **state) {
    (void)state;
    char *whole = make_cut_trace();
    struct run run =
        RUN(.argv = RECOVER("--close-spans", "-"), .input = whole, .input_length = CUT);
    assert_status(run, 1);
    assert_contains(run.err, "added[unmatched-");
    assert_true(run.out_length > CUT);
    assert_memory_equal(run.out, whole, CUT - 200);
    run_free(&run);
    free(whole);
}

static void the_json_report_accounts_for_every_byte(void **state) {
    (void)state;
    char *whole = make_cut_trace();
    assert_int_equal(rename("cut.fxt", "a\"\n\x1b.fxt"), 0);
    expect(RUN(.argv =
                   RECOVER("--format", "json", "--report", "r.json", "a\"\n\x1b.fxt", "-o", "out")),
           1, "", "");
    struct json_object *report = json_object_from_file("r.json");
    require(report != NULL, "the report is not JSON");
    assert_string_equal(text_at(report, "/changes/0/kind"), "dropped");
    assert_int_equal(number_at(report, "/changes/0/offset"), expect_prefix("out", whole));
    assert_int_equal(number_at(report, "/changes/0/offset") + number_at(report, "/dropped_bytes"),
                     CUT);
    assert_int_equal(number_at(report, "/status"), 1);
    json_object_put(report);
    free(whole);
}

static void a_failed_write_leaves_nothing_behind(void **state) {
    (void)state;
    free(make_cut_trace());
    for (uint64_t limit = 1; limit < CUT - 200; limit += 599) {
        struct run run = RUN(.argv = RECOVER("cut.fxt", "-o", "out"), .file_size_limit = limit);
        assert_status(run, 2);
        assert_contains(run.err, "cannot write out");
        assert_int_equal(count_entries("."), 1);
        run_free(&run);
    }
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "out"), .out = RUN_FULL_DISK), 2, "",
           "cannot write");
    expect(RUN(.argv = RECOVER("cut.fxt"), .out = RUN_FULL_DISK), 2, "", "cannot write");
    expect(RUN(.argv = RECOVER("cut.fxt"), .out = RUN_TERMINAL), 2, "", "a trace is binary");
    assert_int_equal(count_entries("."), 1);
}

static void a_cut_gzip_stream_gives_all_that_it_holds(void **state) {
    (void)state;
#if HAS_GZIP
    char *whole = make_cut_trace();
    gzFile file = gzopen("live.gz", "wb");
    assert_int_equal(gzwrite(file, whole, CUT), CUT);
    assert_int_equal(gzflush(file, Z_SYNC_FLUSH), Z_OK);
    expect(RUN(.argv = RECOVER("live.gz", "-o", "out")), 1, "what followed is lost", "");
    expect(RUN(.argv = RECOVER("cut.fxt", "-o", "plain")), 1, "truncated", "");
    assert_int_equal(expect_prefix("out", whole), expect_prefix("plain", whole));
    gzclose(file);
    free(whole);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_status_says_whether_anything_changed),
        scratch_test(without_a_record_nothing_is_written),
        scratch_test(the_input_is_never_replaced),
        scratch_test(in_a_pipe_the_report_goes_to_standard_error),
        scratch_test(the_json_report_accounts_for_every_byte),
        scratch_test(a_failed_write_leaves_nothing_behind),
        scratch_test(a_cut_gzip_stream_gives_all_that_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
