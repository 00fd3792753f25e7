/* What the macros write, and when. */
#include <time.h>
#include <unistd.h>

#include "core/array.h"
#include "session.h"

#define EVERY_MACRO                                                                             \
    "0 all made 0\n2 all made 0 b:9=1\n3 all made 0\n1 all made 1 n:1=2\n5 all made 5\n"        \
    "6 all made 6\n7 all made 7\n8 all made 8\n9 all made 9\n10 all made a\n"                   \
    "4 all made 0 s:6=text n:3=1\n9 all three 3 a:8=1 b:9=1 c:2=3\n"                            \
    "3 all four 0 a:0 b:5=2.5 c:3=-3 d:7=0\n4 all two 0 a:1=-1 b:4=2\n"                         \
    "0 all every_macro 0\n4 all inner 0 n:1=-1 s:6=text\n2 all pair 0 none:0\n"                 \
    "8 all flow 7\n9 all flow 7\n10 all flow 7\n3 all pair 0\n5 all async ffffffffffffffff\n"   \
    "6 all async ffffffffffffffff\n7 all async ffffffffffffffff\n1 all counter 3 d:5=0.5\n"     \
    "0 all  0 a:1=-2147483648 b:2=ffffffff c:3=-9223372036854775808 d:4=ffffffffffffffff e:7=0" \
    " f:8=9 g:9=1 h:9=0 i:6= j:6=12345678 :0 l:0 m:0 n:0 o:0\n4 all outer 0\n"

static struct session session;

static void expect_lines(const char *lines) {
    session_finish(&session);
    assert_string_equal(session.archive.lines, lines);
    session_free(&session);
}

static void every_macro_works_in_every_mode_and_on_either_clock(void **state) {
    (void)state;
    for (unsigned i = 0; i < 6; i++) {
        session_open(&session, CONFIG(.buffering_mode = 1 + i % 3, .monotonic_clock = i >= 3));
        session_spawn(&session, "macros", 0);
        expect_lines(EVERY_MACRO EVERY_MACRO);
    }
}

static bool is_on_an_inline_thread(void *context, const struct fxt_record *record) {
    (void)context;
    return record->kind != FXT_KIND_EVENT ||
           (record->thread.ref == 0 && record->thread.pid == (uint64_t)session.subject &&
            record->thread.tid != record->thread.pid) == (record->category.length == strlen("all"));
}

static void and_on_a_thread_past_the_table(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session.archive.also = is_on_an_inline_thread;
    session_spawn(&session, "threads_without_an_index", 0);
    session_finish(&session);
    assert_string_equal(strstr(session.archive.lines, "0 all"), EVERY_MACRO EVERY_MACRO);
    session_free(&session);
}

static void a_name_made_at_run_time_is_copied_at_once(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session_spawn(&session, "made_names", 0);
    expect_lines("0 made ?ob 0 0\n4 made job 0 0\n0 made ?ob 1 0\n4 made job 1 0\n"
                 "0 made  0\n4 made job 2 0\n0 made <1000 bytes> 0\n4 made <254 bytes> 0\n");
    assert_int_equal(session.dropped, 1);
}

static void cpp_has_the_same_with_temporaries_inlining_and_exceptions(void **state) {
    (void)state;
    if (SUBJECT_CPP[0] == '\0') {
        skip();
    }
    session_open(&session, CONFIG(0));
    session.subject = spawn_subject(SUBJECT_CPP, "", fxtmanager_address(session.manager));
    expect_lines(EVERY_MACRO EVERY_MACRO "0 cpp temporary 0 s:6=xxxxxxxxxxxxxxxxxxxx\n"
                                         "4 cpp yyyyyyyyyyyyyyyyyyyy 0\n"
                                         "4 cpp inner 0\n4 cpp outer 0\n"
                                         "4 cpp inner 0\n4 cpp outer 0\n"
                                         "4 cpp thrown 0 n:1=5\n");
}

static void without_a_manager_nothing_is_evaluated(void **state) {
    static const char *const addresses[] = {NULL, "", "@", "no-such-socket", BOARD_FILE};
    (void)state;
    board_free(board_make());
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        assert_int_equal(wait_for(spawn_subject(SUBJECT, "unmanaged", addresses[i])), 0);
    }
}

static void patterns_choose_categories_and_additions_last_one_run(void **state) {
    static const char *const patterns[] = {"gfx*", "net", "a*b", ""};
    static const char *const more[] = {"axb"};
    (void)state;
    session_open(&session, CONFIG(.categories = {patterns, 4}));
    session_spawn(&session, "categories", 0);
    session_reach(&session, 1);
    session_stop(&session, false);
    assert_int_equal(fxtmanager_start(session.manager, 0, &(struct fxtmanager_patterns){more, 1}),
                     0);
    assert_int_equal(fxtmanager_wait(session.manager), 0);
    session_reach(&session, 2);
    session_stop(&session, false);
    session_start(&session, FXTMANAGER_RETAIN);
#define CHOSEN "0 gfx a 0\n0 gfx:draw b 0\n0 net d 0\n0 a*b f 0\n"
    expect_lines(CHOSEN CHOSEN "0 axb g 0\n" CHOSEN);
}

static void print_category(void *context, const struct fxtmanager_category *category) {
    fprintf(context, "%s=%s;", category->name, category->description);
}

static void alerts_and_known_categories_reach_the_manager(void **state) {
    char known[100] = {0};
    FILE *stream = fmemopen(known, sizeof known, "w");
    (void)state;
    session_open(&session, CONFIG(0));
    assert_int_equal(fxtmanager_watch_alert(session.manager), 0);
    assert_int_equal(fxtmanager_watch_alert(session.manager), 0);
    session_spawn(&session, "known_categories", 0);
    session_reach(&session, 1);
    assert_int_equal(
        fxtmanager_get_known_categories(session.manager, NULL, 0, 100000, print_category, stream),
        0);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(known, "gfx=Drawing;net=;");
    session_finish(&session);
    assert_string_equal(session.alerts, "fourteen-bytes;x;");
    session_free(&session);
}

static bool thread_name_is_cut_between_characters(void *context, const struct fxt_record *record) {
    (void)context;
    return record->kind != FXT_KIND_KERNEL_OBJECT ||
           record->name.length ==
               (record->as.kernel_object.type == FXT_OBJECT_THREAD ? 61 : strlen("subject"));
}

static void bad_text_is_replaced_and_an_oversized_event_is_a_counted_drop(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session.archive.also = thread_name_is_cut_between_characters;
    session_spawn(&session, "odd_text", 0);
    expect_lines("0 odd bad? 0 ?:6=\xc3\xa9??"
                 "?!\n0 odd long 0 s:6=<28648 bytes>\n");
    assert_int_equal(session.dropped, 2);
}

static void strings_go_inline_when_the_definitions_are_full(void **state) {
#define FIFTY "..................................................."
#define LINE(digit) "0 long " #digit FIFTY FIFTY " 0 " #digit FIFTY ":0\n"
    (void)state;
    for (unsigned mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_STREAMING; mode++) {
        session_open(&session, CONFIG(.buffering_mode = mode, .buffer_bytes = 8192));
        session_spawn(&session, "long_names", 0);
        expect_lines(LINE(1) LINE(2) LINE(3) LINE(4) LINE(1) LINE(2) LINE(3) LINE(4));
    }
}

static void each_disposition_keeps_what_it_should(void **state) {
#define PHASE(number) "6 phase phase " #number "\n"
    static const char *const kept[] = {
        [FXTMANAGER_CLEAR_ENTIRE] = PHASE(3),
        [FXTMANAGER_CLEAR_NONDURABLE] = PHASE(3),
        [FXTMANAGER_RETAIN] = PHASE(1) PHASE(1) PHASE(1) PHASE(3),
    };
    (void)state;
    for (unsigned i = 0; i < 9; i++) {
        session_open(&session, CONFIG(.buffering_mode = 1 + i % 3));
        session_spawn(&session, "phases", 3);
        session_reach(&session, 1);
        session_stop(&session, false);
        session_reach(&session, 2);
        session_start(&session, 1 + i / 3);
        expect_lines(kept[1 + i / 3]);
    }
}

static void a_program_serves_one_trace_after_another(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session_spawn(&session, "phases", 3);
    session_reach(&session, 1);
    session_stop(&session, true);
    session_start(&session, FXTMANAGER_RETAIN);
    session_reach(&session, 2);
    session_terminate(&session);
    assert_string_equal(session.archive.lines, PHASE(1) PHASE(1) PHASE(1) PHASE(2) PHASE(2));
    session_initialize(&session, CONFIG(.buffering_mode = FXTMANAGER_CIRCULAR));
    session_start(&session, FXTMANAGER_RETAIN);
    expect_lines(PHASE(3));
}

static double seconds[4];
static size_t seconds_count;

static double monotonic_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool note_times(void *context, const struct fxt_record *record) {
    double rate = (double)record->source.ticks_per_second;
    (void)context;
    if (record->kind == FXT_KIND_EVENT && seconds_count < 4) {
        seconds[seconds_count++] = (double)record->timestamp / rate;
        seconds[seconds_count++] = (double)record->as.event.end / rate;
    }
    return true;
}

/* Only the order is asserted, with naps that are long beside any error of calibration. */
static void times_interleave_with_the_monotonic_clock(void **state) {
    double marks[3];
    (void)state;
    for (unsigned i = 0; i < 2; i++) {
        seconds_count = 0;
        session_open(&session, CONFIG(.monotonic_clock = i));
        session.archive.also = note_times;
        marks[0] = monotonic_seconds();
        usleep(20000);
        session_spawn(&session, "durations", 0);
        for (unsigned checkpoint = 1; checkpoint <= 2; checkpoint++) {
            session_reach(&session, checkpoint);
            usleep(20000);
            marks[checkpoint] = monotonic_seconds();
            usleep(20000);
        }
        expect_lines("4 time nap 0\n4 time nap 0\n");
        usleep(20000);
        assert_true(marks[0] < seconds[0] && seconds[0] < marks[1] && marks[1] < seconds[1]);
        assert_true(seconds[1] <= seconds[2] && seconds[2] < marks[2] && marks[2] < seconds[3]);
        assert_true(seconds[3] < monotonic_seconds());
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_macro_works_in_every_mode_and_on_either_clock),
        scratch_test(and_on_a_thread_past_the_table),
        scratch_test(a_name_made_at_run_time_is_copied_at_once),
        scratch_test(cpp_has_the_same_with_temporaries_inlining_and_exceptions),
        scratch_test(without_a_manager_nothing_is_evaluated),
        scratch_test(patterns_choose_categories_and_additions_last_one_run),
        scratch_test(alerts_and_known_categories_reach_the_manager),
        scratch_test(bad_text_is_replaced_and_an_oversized_event_is_a_counted_drop),
        scratch_test(strings_go_inline_when_the_definitions_are_full),
        scratch_test(each_disposition_keeps_what_it_should),
        scratch_test(a_program_serves_one_trace_after_another),
        scratch_test(times_interleave_with_the_monotonic_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
