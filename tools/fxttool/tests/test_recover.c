/* fxttool recover, as a user runs it. */
#include <stdio.h>
#include <unistd.h>

#include <fxtlint/format.h>

#include "core/words.h"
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

#if HAS_GZIP
enum {
    EVENT_BYTES = 40,
    MAGIC_BYTES = 8
};

/* The magic, then instants named "tick", with their thread inline. */
static uint8_t *make_events(size_t count) {
    uint8_t *trace = malloc(MAGIC_BYTES + count * EVENT_BYTES);
    fxl_store(trace, FXT_MAGIC, false);
    for (size_t i = 0; i < count; i++) {
        const uint64_t words[] = {0x8004000000000054, 1000000 + i, 100, 101, 0x6b636974};
        for (size_t word = 0; word < EVENT_BYTES / 8; word++) {
            fxl_store(trace + MAGIC_BYTES + i * EVENT_BYTES + word * 8, words[word], false);
        }
    }
    return trace;
}

static void add_member(const uint8_t *trace, size_t from, size_t to, bool has_wrong_checksum) {
    gzFile member = gzopen("in.gz", "ab1");
    assert_int_equal(gzwrite(member, trace + from, (unsigned)(to - from)), to - from);
    assert_int_equal(gzclose(member), Z_OK);
    size_t length = 0;
    char *file = read_file("in.gz", &length);
    file[length - 8] = (char)(file[length - 8] ^ has_wrong_checksum);
    write_file("in.gz", file, length);
    free(file);
}

static size_t event_at(size_t index) {
    return MAGIC_BYTES + index * EVENT_BYTES;
}

static struct json_object *recover_members(void) {
    expect(RUN(.argv = RECOVER("--format", "json", "--report", "r.json", "in.gz", "-o", "out")), 1,
           "", "");
    return json_object_from_file("r.json");
}

static void a_damaged_member_costs_only_its_records(void **state) {
    (void)state;
    uint8_t *trace = make_events(300);
    add_member(trace, 0, event_at(100) + 5, false);
    add_member(trace, event_at(100) + 5, event_at(199) + 20, true);
    add_member(trace, event_at(199) + 20, event_at(300), false);
    struct json_object *report = recover_members();
    assert_int_equal(number_at(report, "/records"), 201);
    assert_int_equal(number_at(report, "/dropped_bytes"), 100 * EVENT_BYTES);
    memmove(trace + event_at(100), trace + event_at(200), 100 * EVENT_BYTES);
    assert_int_equal(expect_prefix("out", (const char *)trace), event_at(200));
    expect(RUN(.argv = STRINGS(FXTTOOL, "dump", "in.gz")), 1, "1000299", "are left out");
    expect(RUN(.argv = STRINGS(FXTTOOL, "dump", "--raw", "in.gz")), 1, "1000299", "are left out");
    json_object_put(report);
    free(trace);
}

static void the_records_of_a_member_that_is_kept_are_suspect(void **state) {
    (void)state;
    const size_t count = 60000; /* too many to hold back */
    uint8_t *trace = make_events(count);
    add_member(trace, 0, event_at(100), true);
    expect(RUN(.argv = RECOVER("in.gz", "-o", "out")), 1,
           "bytes 0-4007: suspect[corrupt-compression]: kept 101 records", "");
    for (size_t split = event_at(100); split <= event_at(100) + 1; split++) {
        assert_int_equal(unlink("in.gz"), 0);
        add_member(trace, 0, split, false);
        add_member(trace, split, event_at(count), true);
        struct json_object *report = recover_members();
        assert_string_equal(text_at(report, "/changes/0/kind"), "suspect");
        assert_int_equal(number_at(report, "/changes/0/offset"), split);
        assert_int_equal(number_at(report, "/changes/0/records"), count - 100);
        assert_int_equal(number_at(report, "/suspect_records"), count - 100);
        assert_int_equal(number_at(report, "/suspect_bytes"), event_at(count) - split);
        assert_int_equal(number_at(report, "/dropped_bytes"), 0);
        json_object_put(report);
    }
    free(trace);
}

static void sound_members_without_records_give_nothing(void **state) {
    (void)state;
    static const uint8_t text[] = "this is no trace at all";
    add_member(text, 0, sizeof text, true);
    add_member(text, 0, sizeof text, false);
    expect(RUN(.argv = RECOVER("in.gz", "-o", "out")), 2, "24-47: dropped[corrupt-compression]",
           "no FXT record was found");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_status_says_whether_anything_changed),
        scratch_test(without_a_record_nothing_is_written),
        scratch_test(the_input_is_never_replaced),
        scratch_test(in_a_pipe_the_report_goes_to_standard_error),
        scratch_test(the_json_report_accounts_for_every_byte),
        scratch_test(a_failed_write_leaves_nothing_behind),
        scratch_test(a_cut_gzip_stream_gives_all_that_it_holds),
#if HAS_GZIP
        scratch_test(a_damaged_member_costs_only_its_records),
        scratch_test(the_records_of_a_member_that_is_kept_are_suspect),
        scratch_test(sound_members_without_records_give_nothing),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
