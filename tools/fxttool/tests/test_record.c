#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <json-c/json.h>

#include "core/array.h"
#include "support/files.h"
#include "support/run.h"
#include "support/text.h"

#define RECORD(...) RUN(.argv = STRINGS(FXTTOOL, "record", __VA_ARGS__))
#define FOR_A_MINUTE "await-file", "never"

/* The trace must have no error. */
static size_t count_in_trace(const char *path, const char *part) {
    struct run dump = RUN(.argv = STRINGS(FXTTOOL, "dump", path));
    assert_status(dump, 0);
    size_t count = occurrences(dump.out, part);
    run_free(&dump);
    return count;
}

static size_t draws(const char *path) {
    return count_in_trace(path, "\"draw\"");
}

static uint64_t first_provider(const char *report, const char *key) {
    json_object *document = json_object_from_file(report);
    json_object *providers = json_object_object_get(document, "providers");
    json_object *value = NULL;
    assert_true(json_object_object_get_ex(json_object_array_get_idx(providers, 0), key, &value));
    uint64_t number = json_object_get_uint64(value);
    json_object_put(document);
    return number;
}

static void each_mode_accounts_for_its_events(void **state) {
    (void)state;
    for (const char *const *mode = STRINGS("oneshot", "circular", "streaming"); *mode; mode++) {
        expect(RECORD("--buffering-mode", *mode, "--buffer-size=16K", "--format=json",
                      "--report=stats", "--transcript=packets", RECORDED, "events", "2000"),
               0, "", "");
        uint64_t dropped = first_provider("stats", "records_dropped");
        size_t kept = count_in_trace("trace.fxt", "\"instant\"");
        bool overwrites = strcmp(*mode, "circular") == 0;
        assert_true(overwrites ? kept > 200 && kept < 1024 : kept + dropped == 4000);
        assert_true((first_provider("stats", "buffer_wrapped_count") == 0) == (**mode == 'o'));
        assert_true((count_in_trace("trace.fxt", "provider_event") > 0) == (dropped > 0));
        expect(RUN(.argv = STRINGS(FXTLINT, "--strict", "packets")), 0, "0 errors", "");
    }
}

static void drops_are_printed_and_sizes_are_in_mib(void **state) {
    (void)state;
    expect(RECORD("--buffer-size", "1", RECORDED, "events", "40000"), 0, "", "raise --buffer-size");
    assert_in_range(draws("trace.fxt"), 29000, 32768);
    expect(RECORD("--buffer-size", "4K", "--provider-buffer-size", "recorded:2", "--clock",
                  "monotonic", RECORDED, "events", "1000"),
           0, "", "records dropped: 0\n");
}

static void categories_choose_events(void **state) {
    (void)state;
    expect(RECORD("--categories", "disk,net*", "-o", "t.fxt", "--", RECORDED, "events", "3"), 0, "",
           "recorded (pid ");
    assert_int_equal(draws("t.fxt"), 0);
    assert_int_equal(count_in_trace("t.fxt", "\"send\""), 3);
    expect(RECORD("--categories", "disk", RECORDED, "events", "3"), 0, "", "Nothing was recorded");
}

static void the_status_is_the_programs(void **state) {
    (void)state;
    expect(RECORD("missing-program"), 127, "", "cannot run missing-program");
    write_file("data", "", 0);
    expect(RECORD("./data"), 126, "", "cannot run ./data");
    assert_int_equal(count_entries("."), 1);
    expect(RECORD(RECORDED, "events", "1", "exit", "7"), 7, "", "dropped: 0");
    expect(RECORD(RECORDED, "events", "5", "raise", "9"), 137, "", "dropped: 0");
    assert_int_equal(draws("trace.fxt"), 5);
}

static void children_join_and_silent_ones_leave_no_mark(void **state) {
    (void)state;
    struct run run =
        RECORD("sh", "-c", "\"$0\" events 2 & \"$0\" helpers 20 events 3; wait", RECORDED);
    assert_int_equal(occurrences(run.err, "\n"), 2);
    expect(run, 0, "", "recorded (pid ");
    assert_int_equal(draws("trace.fxt"), 5);
    assert_int_equal(count_in_trace("trace.fxt", "provider_info"), 2);
}

static void a_trigger_or_a_duration_ends_the_program(void **state) {
    (void)state;
    expect(RECORD("--trigger", "x:stop", "--trigger=a:b:stop", RECORDED, "alert", "other", "events",
                  "4", "alert", "a:b", FOR_A_MINUTE, "exit", "9"),
           0, "", "dropped: 0");
    assert_int_equal(draws("trace.fxt"), 4);
    expect(RECORD("--trigger", "x:stop", RECORDED, "alert", "xy", "await-file", ".", "exit", "9"),
           9, "", "Nothing");
    expect(RECORD("--duration", "0.05", RECORDED, FOR_A_MINUTE, "exit", "9"), 0, "", "Nothing");
}

/* A survivor would hold the pipes until it had waited out its minute, and create the file. */
static void the_programs_descendants_end_with_it(void **state) {
    (void)state;
    expect(RECORD("--trigger=up:stop", "sh", "-c",
                  "(\"$0\" alert up await-file never create survived; :) | cat; :", RECORDED),
           0, "", "Nothing");
    assert_int_not_equal(access("survived", F_OK), 0);
}

static void detach_and_decouple(void **state) {
    (void)state;
    expect(
        RECORD("--detach", "--duration=1ms", RECORDED, "await-file", "trace.fxt", "create", "late"),
        0, "", "Nothing");
    assert_int_equal(access("late", F_OK), 0);
    expect(RECORD("--decouple", "--trigger=done:stop", "sh", "-c",
                  "(sleep 0.1; exec \"$0\" events 6 alert done) & exit 3", RECORDED),
           3, "", "dropped: 0");
    assert_int_equal(draws("trace.fxt"), 6);
}

static void a_signal_leaves_a_whole_archive_and_reaches_the_program(void **state) {
    (void)state;
    expect(RECORD(RECORDED, "events", "8", "tell-parent", "15", FOR_A_MINUTE), 143, "",
           "dropped: 0");
    assert_int_equal(draws("trace.fxt"), 8);
    /* As Ctrl-C does, in a group of their own. */
    expect(RUN(.argv = STRINGS("/bin/sh", "-c", "exec setsid -w \"$@\"", "sh", FXTTOOL, "record",
                               RECORDED, "events", "9", "tell-group", "15")),
           143, "", "dropped: 0");
    assert_int_equal(draws("trace.fxt"), 9);
    assert_int_equal(count_entries("."), 1);
}

static void the_trace_is_kept_apart_from_the_program(void **state) {
    (void)state;
    struct run run = RECORD("-o", "-", "sh", "-c", "echo hello; exec \"$0\" events 2", RECORDED);
    assert_status(run, 0);
    assert_contains(run.err, "hello");
    write_file("piped.fxt", run.out, run.out_length);
    run_free(&run);
    assert_int_equal(draws("piped.fxt"), 2);
    run = RECORD("--format=json", "--report=-", "echo", "hello");
    assert_lacks(run.out, "hello");
    expect(run, 0, "{\"version\": 1", "hello");
    run = RECORD("--transcript=t", "--report=r", "sh", "-c", "ls -l /proc/$$/fd");
    assert_lacks(run.out, ".partial");
    assert_lacks(run.out, "(deleted)");
    assert_lacks(run.out, "anon_inode");
    expect(run, 0, " -> ", "");
#if HAS_GZIP
    expect(RECORD("-o", "t.fxt.gz", "--buffering-mode=streaming", RECORDED, "events", "3"), 0, "",
           "dropped: 0");
    assert_int_equal(draws("t.fxt.gz"), 3);
#endif
}

static void a_failed_write_is_status_2(void **state) {
    (void)state;
    expect(RECORD("-o", "no/t.fxt", RECORDED, "create", "ran"), 2, "", "cannot write no/t.fxt");
    expect(RECORD("-o", "/dev/full", "--buffer-dir=dir", RECORDED, "events", "2000"), 2, "",
           "recover can still read dir");
    expect(RUN(.argv = STRINGS(FXTTOOL, "recover", "dir", "-o", "t.fxt")), 0, "dropped: 0", "");
    assert_int_equal(draws("t.fxt"), 2000);
    expect(RUN(.argv = STRINGS(FXTTOOL, "record", "--buffer-dir=other", RECORDED),
               .file_size_limit = 65536),
           2, "", "it is left out");
    assert_int_not_equal(access("ran", F_OK), 0);
}

static void a_full_disk_stops_the_trace_and_not_the_program(void **state) {
#define UNTIL_THE_DISK_IS_FULL FXTTOOL, "record", "--buffering-mode=streaming", "--buffer-size=16K"
    (void)state;
    struct run run = RUN(.argv = STRINGS(UNTIL_THE_DISK_IS_FULL, RECORDED, "events-while-traced",
                                         "x", "nap-ms", "100", "create", "finished"),
                         .file_size_limit = 65536);
    assert_contains(run.err, "cannot write trace.fxt: File too large");
    expect(run, 2, "", "goes on running");
    assert_int_equal(access("finished", F_OK), 0);
    assert_int_equal(count_entries("."), 2);
    /* What was asked for still ends it. */
    expect(RUN(.argv = STRINGS(UNTIL_THE_DISK_IS_FULL, RECORDED, "events-while-traced", "x",
                               "tell-parent", "15", FOR_A_MINUTE, "create", "survived"),
               .file_size_limit = 65536),
           2, "", "File too large");
    assert_int_equal(count_entries("."), 2);
}

static void a_full_disk_leaves_the_start_of_the_trace(void **state) {
    enum {
        LIMIT = 65536
    };
    size_t size = 0;
    (void)state;
    expect(RUN(.argv = STRINGS(UNTIL_THE_DISK_IS_FULL, RECORDED, "events-while-traced", "x"),
               .file_size_limit = LIMIT),
           2, "", "trace.fxt keeps the start of the trace");
    free(read_file("trace.fxt", &size));
    assert_in_range(size, LIMIT / 8 * 7 - 64, LIMIT / 8 * 7);
    assert_in_range(draws("trace.fxt"), 1000, LIMIT / 32);
    /* A pipe's data waits in a temporary file, which is what fills here. */
    expect(RUN(.argv = STRINGS("sh", "-c", "\"$@\" | cat > piped.fxt", "sh", UNTIL_THE_DISK_IS_FULL,
                               "-o", "-", RECORDED, "events-while-traced", "x"),
               .file_size_limit = LIMIT),
           0, "", "cannot write the saved data");
    assert_in_range(draws("piped.fxt"), 1000, LIMIT / 32);
#if HAS_GZIP
    expect(RUN(.argv = STRINGS(UNTIL_THE_DISK_IS_FULL, "-o", "t.fxt.gz", RECORDED,
                               "events-while-traced", "x"),
               .file_size_limit = LIMIT),
           2, "", "t.fxt.gz keeps the start of the trace");
    assert_in_range(draws("t.fxt.gz"), 1000, LIMIT / 32);
#endif
    /* With nothing to keep, an earlier trace stays. */
    expect(RECORD("--transcript=/dev/full", "--buffering-mode=streaming", RECORDED,
                  "events-while-traced", "x"),
           2, "", "cannot write /dev/full");
    assert_in_range(draws("trace.fxt"), 1000, LIMIT / 32);
}

/* With each limit the program is either recorded or reported. */
static void expect_no_silent_loss(const char *option, unsigned from, unsigned to, unsigned step,
                                  const char *cause) {
    unsigned recorded = 0;
    unsigned with_cause = 0;
    for (unsigned limit = from; limit <= to; limit += step) {
        char script[100];
        snprintf(script, sizeof script, "ulimit %s %u; exec \"$0\" events 3", option, limit);
        struct run run =
            RECORD("--clock=monotonic", "--buffer-size=16", "sh", "-c", script, RECORDED);
        if (run.status == 0) {
            assert_int_equal(draws("trace.fxt"), 3);
            recorded++;
        } else if (run.status != 127) { /* too little for the program itself */
            assert_status(run, 2);
            assert_contains(run.err, "): it is left out: it cannot ");
            with_cause += strstr(run.err, cause) != NULL;
        }
        run_free(&run);
    }
    assert_true(recorded > 0 && with_cause > 0);
}

static void a_process_without_descriptors_is_reported(void **state) {
    (void)state;
    if (IS_SANITIZED) { /* a sanitizer needs descriptors of its own */
        skip();
    }
    expect_no_silent_loss("-n", 4, 12, 1, "receive its buffer");
}

static void a_process_without_memory_is_reported(void **state) {
    (void)state;
    if (IS_SANITIZED) { /* a sanitizer needs terabytes of addresses */
        skip();
    }
    expect_no_silent_loss("-v", 8000, 64000, 7000, "map its buffer: Cannot allocate memory");
}

static void a_process_of_another_user_is_reported_once(void **state) {
    (void)state;
    if (geteuid() != 0) {
        skip();
    }
    struct run run = RECORD(RECORDED, "events", "2", "user", "65534", "events", "1", "fork", "",
                            "fork", "", "events", "5");
    assert_int_equal(occurrences(run.err, "left out"), 1);
    expect(run, 2, "", "runs as a different user");
    assert_int_equal(draws("trace.fxt"), 3);
}

static void a_folder_outlives_the_manager(void **state) {
    (void)state;
    expect(RECORD("--buffer-dir=dir", "--buffering-mode=streaming", "--buffer-size=16K", RECORDED,
                  "events", "300", "tell-parent", "9", "events", "3000"),
           137, "", "");
    expect(RECORD("--buffer-dir=dir", RECORDED), 2, "",
           "dir: the buffer folder holds an unfinished");
    expect(RUN(.argv = STRINGS(FXTTOOL, "recover", "dir", "-o", "t.fxt", "--format=json",
                               "--report=stats")),
           0, "", "");
    assert_int_equal(
        count_in_trace("t.fxt", "\"instant\"") + first_provider("stats", "records_dropped"), 6600);
    assert_true(count_in_trace("t.fxt", "provider_event") > 0);
}

static void a_folder_has_one_user_at_a_time(void **state) {
    (void)state;
    expect(RECORD("--buffer-dir=dir", FXTTOOL, "recover", "dir", "-o", "t.fxt"), 2, "", "in use");
    expect(RECORD("--buffer-dir=dir", FXTTOOL, "record", "--buffer-dir=dir", "true"), 2, "",
           "in use");
    expect(RUN(.argv = STRINGS(FXTTOOL, "recover", ".", "-o", "t.fxt")), 2, "",
           "not a buffer folder");
    assert_int_not_equal(access("t.fxt", F_OK), 0);
}

static void wrong_options_are_named(void **state) {
    static const char *const cases[][2] = {{"--buffer-size=0", "1 to 4096"},
                                           {"--buffer-size=4097", "1 to 4096"},
                                           {"--buffer-size=5G", "1 to 4096"},
                                           {"--buffer-size=big", "1 to 4096"},
                                           {"--provider-buffer-size=4", "a name and a size"},
                                           {"--buffering-mode=ring", "circular or streaming"},
                                           {"--categories=a,,b", "commas between"},
                                           {"--trigger=a", "then :stop"},
                                           {"--trigger=a:start", "then :stop"},
                                           {"--trigger=fifteen-letters:stop", "1 to 14 bytes"},
                                           {"--duration=0", "above 0"},
                                           {"--duration=soon", "--duration takes"},
                                           {"--report=trace.fxt", "each need a place"},
                                           {"--transcript=./trace.fxt", "each need a place"}};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(RECORD(cases[i][0], RECORDED, "create", "ran"), 2, "", cases[i][1]);
    }
    expect(RECORD("--"), 2, "", "no program");
    assert_int_equal(count_entries("."), 0);
}

static void the_example_of_the_controllers_manual(void **state) {
    (void)state;
    expect(RUN(.argv = STRINGS(EXAMPLE, RECORDED, "events", "12")), 0, "recorded dropped 0", "");
    assert_int_equal(draws("example.fxt"), 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_mode_accounts_for_its_events),
        scratch_test(drops_are_printed_and_sizes_are_in_mib),
        scratch_test(categories_choose_events),
        scratch_test(the_status_is_the_programs),
        scratch_test(children_join_and_silent_ones_leave_no_mark),
        scratch_test(a_trigger_or_a_duration_ends_the_program),
        scratch_test(the_programs_descendants_end_with_it),
        scratch_test(detach_and_decouple),
        scratch_test(a_signal_leaves_a_whole_archive_and_reaches_the_program),
        scratch_test(the_trace_is_kept_apart_from_the_program),
        scratch_test(a_failed_write_is_status_2),
        scratch_test(a_full_disk_stops_the_trace_and_not_the_program),
        scratch_test(a_full_disk_leaves_the_start_of_the_trace),
        scratch_test(a_process_without_descriptors_is_reported),
        scratch_test(a_process_without_memory_is_reported),
        scratch_test(a_process_of_another_user_is_reported_once),
        scratch_test(a_folder_outlives_the_manager),
        scratch_test(a_folder_has_one_user_at_a_time),
        scratch_test(wrong_options_are_named),
        scratch_test(the_example_of_the_controllers_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
