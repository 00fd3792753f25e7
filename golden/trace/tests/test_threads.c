/* Many, idle, paused and busy threads. Also run on a program built with ThreadSanitizer.
 * FXTLINT_ALL_TRIALS=1 takes 20,000 threads, and 20 runs of flows. */
#include <unistd.h>

#include "session.h"

enum {
    MOST_THREADS = 20000,
    MOST_FLOWS = 1 << 16,
    SMALL_BUFFER = 64 << 10
};

static struct session session;
static uint64_t tid_by_event[MOST_THREADS];
static uint64_t tid_by_name[MOST_THREADS];
static unsigned events_by_thread[MOST_THREADS];

static bool note_thread(void *context, const struct fxt_record *record) {
    char name[16] = {0};
    (void)context;
    if (record->kind == FXT_KIND_EVENT) {
        tid_by_event[record->as.event.id % MOST_THREADS] = record->thread.tid;
        events_by_thread[record->as.event.id % MOST_THREADS]++;
    } else if (record->kind == FXT_KIND_KERNEL_OBJECT &&
               record->as.kernel_object.type == FXT_OBJECT_THREAD) {
        snprintf(name, sizeof name, "%.*s", (int)record->name.length, record->name.text);
        tid_by_name[strtoul(name, NULL, 10) % MOST_THREADS] = record->as.kernel_object.koid;
    }
    return true;
}

/* Returns the bytes of the buffer that they used. */
static uint64_t expect_named_threads(struct fxtmanager_config config, const char *scenario,
                                     unsigned count) {
    memset(tid_by_name, 0, sizeof tid_by_name);
    memset(events_by_thread, 0, sizeof events_by_thread);
    session_open(&session, config);
    session.archive.also = note_thread;
    session_spawn(&session, scenario, count);
    session_finish(&session);
    for (unsigned i = 0; i < count; i++) {
        assert_int_equal(events_by_thread[i], 2);
        assert_int_equal(tid_by_event[i], tid_by_name[i]);
    }
    uint64_t used = session.board->bytes_used;
    session_free(&session);
    return used;
}

enum {
    /* At this rate, the most threads fit the default buffer, which keeps a sixteenth apart. */
    BYTES_PER_THREAD = (4 << 20) / 16 * 15 / MOST_THREADS
};

static void more_than_255_threads_all_have_their_names(void **state) {
    (void)state;
    assert_in_range(expect_named_threads(CONFIG(0), "many_threads", 300), 1,
                    300 * BYTES_PER_THREAD);
    assert_in_range(
        expect_named_threads(CONFIG(.buffering_mode = FXTMANAGER_STREAMING), "many_threads", 300),
        1, 300 * BYTES_PER_THREAD);
}

static void a_thread_that_ends_leaves_its_chunk_to_the_next(void **state) {
    unsigned count = getenv("FXTLINT_ALL_TRIALS") ? MOST_THREADS : 300;
    (void)state;
    for (unsigned mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_STREAMING; mode++) {
        uint64_t used = expect_named_threads(CONFIG(.buffering_mode = mode), "thread_churn", count);
        assert_in_range(used, 1, count * BYTES_PER_THREAD);
    }
}

static void so_do_more_exited_threads_than_the_definitions_hold(void **state) {
    (void)state;
    expect_named_threads(CONFIG(.buffering_mode = FXTMANAGER_CIRCULAR, .buffer_bytes = 512 << 10),
                         "thread_churn", 1000);
}

static void a_thread_keeps_its_order_and_name_in_destructors(void **state) {
    (void)state;
    for (unsigned rounds = 1; rounds <= 2; rounds++) {
        memset(tid_by_name, 0, sizeof tid_by_name);
        session_open(&session, CONFIG(0));
        session.archive.also = note_thread;
        session_spawn(&session, "traces_in_destructors", rounds);
        session_finish(&session);
        assert_int_equal(session.archive.writers[1].kept, 1 + rounds);
        assert_int_equal(tid_by_name[2], session.archive.writers[1].tid);
        if (rounds == 1) {
            assert_int_equal(tid_by_name[0], 0); /* where its system name would be noted */
        }
        session_free(&session);
    }
}

static void an_idle_thread_holds_nothing_up(void **state) {
    (void)state;
    for (unsigned mode = FXTMANAGER_CIRCULAR; mode <= FXTMANAGER_STREAMING; mode++) {
        session_open(&session, CONFIG(.buffering_mode = mode, .buffer_bytes = SMALL_BUFFER));
        session_spawn(&session, "idle_thread", 0);
        session_finish(&session);
        assert_int_equal(
            check_numbered(&session.archive, mode == FXTMANAGER_CIRCULAR, session.dropped),
            session.dropped);
        assert_int_equal(session.archive.writers[1].kept, mode == FXTMANAGER_CIRCULAR ? 1 : 2);
        session_free(&session);
    }
}

/* ThreadSanitizer holds back the handler that pauses a thread, and orders all loads. */
static void skip_under_the_sanitizer(void) {
    if (getenv("SUBJECT")) {
        skip();
    }
}

static uint64_t flow_times[MOST_FLOWS][2];

static bool note_flow(void *context, const struct fxt_record *record) {
    (void)context;
    if (record->kind == FXT_KIND_EVENT) {
        flow_times[record->as.event.id % MOST_FLOWS][record->as.event.type == FXT_EVENT_FLOW_END] =
            record->timestamp;
    }
    return true;
}

static void no_flow_ends_before_it_begins(void **state) {
    bool is_long = getenv("FXTLINT_ALL_TRIALS") != NULL;
    (void)state;
    skip_under_the_sanitizer();
    for (int run = 0; run < (is_long ? 20 : 1); run++) {
        memset(flow_times, 0, sizeof flow_times);
        session_open(&session, CONFIG(0));
        session.archive.also = note_flow;
        session_spawn(&session, "hands_flows_over", is_long ? 2000 : 100);
        session_finish(&session);
        assert_int_not_equal(flow_times[1][0], 0);
        for (size_t id = 1; id < MOST_FLOWS; id++) {
            assert_in_range(flow_times[id][0], 0, flow_times[id][1]);
        }
        session_free(&session);
    }
}

static void expect_the_paused_record_whole(void) {
    char line[200] = "0 pause paused 0 s:6=";
    memset(line + strlen(line), 'p', PAUSE_TEXT_BYTES);
    line[strlen(line)] = '\n';
    assert_string_equal(session.archive.lines, line);
    /* The other drop is the event of the handler that interrupted the record. */
    assert_int_equal(check_numbered(&session.archive, false, session.dropped) + 1, session.dropped);
    assert_true(session.dropped > 1);
    session_free(&session);
}

static void a_paused_thread_pins_its_half_until_it_goes_on(void **state) {
    (void)state;
    skip_under_the_sanitizer();
    session_open(&session,
                 CONFIG(.buffering_mode = FXTMANAGER_STREAMING, .buffer_bytes = SMALL_BUFFER));
    session_spawn(&session, "paused_thread", 5);
    session_finish(&session);
    expect_the_paused_record_whole();

    session_open(&session,
                 CONFIG(.buffering_mode = FXTMANAGER_CIRCULAR, .buffer_bytes = SMALL_BUFFER));
    session_spawn(&session, "paused_thread", 5);
    session_finish(&session);
    check_numbered(&session.archive, true, session.dropped);
    assert_int_equal(session.archive.writers[1].kept, 0);
    session_free(&session);
}

static void a_stop_waits_for_a_paused_thread(void **state) {
    (void)state;
    skip_under_the_sanitizer();
    for (unsigned mode = FXTMANAGER_CIRCULAR; mode <= FXTMANAGER_STREAMING; mode++) {
        session_open(&session, CONFIG(.buffering_mode = mode, .buffer_bytes = SMALL_BUFFER));
        session_spawn(&session, "paused_thread", 0);
        session_reach(&session, 1);
        assert_int_equal(fxtmanager_stop(session.manager, true), FXTMANAGER_OK);
        for (int i = 0; i < 10; i++) {
            assert_int_equal(fxtmanager_run(session.manager, 2), FXTMANAGER_OK);
        }
        assert_int_equal(fxtmanager_get_state(session.manager), FXTMANAGER_STOPPING);
        session_reach(&session, 2);
        assert_int_equal(fxtmanager_wait(session.manager), FXTMANAGER_OK);
        session_finish(&session);
        expect_the_paused_record_whole();
    }
}

static void serve_until_more_is_written(void) {
    uint32_t goal = session.board->writers[0].returned + 1000;
    while (session.board->writers[0].returned < (goal < MOST_NUMBERED ? goal : MOST_NUMBERED)) {
        assert_int_equal(fxtmanager_run(session.manager, 1), FXTMANAGER_OK);
    }
}

static void tracing_restarts_under_busy_threads(void **state) {
    uint64_t kept_bytes = 0;
    (void)state;
    session_open(&session, CONFIG(0));
    session_spawn(&session, "writers_until_told", 0);
    session_reach(&session, 1);
    for (unsigned round = 0; round < 6; round++) {
        session_terminate(&session);
        session_initialize(&session,
                           CONFIG(.buffering_mode = 1 + round % 3, .buffer_bytes = SMALL_BUFFER,
                                  .monotonic_clock = round >= 3));
        for (unsigned run = 0; run < 12; run++) {
            session_start(&session, 1 + run % 3);
            serve_until_more_is_written();
            session_stop(&session, run % 4 == 3);
        }
        kept_bytes += session.archive.numbered_bytes;
    }
    session_finish(&session);
    assert_true(kept_bytes > 0);
    session_free(&session);
}

static void written_equals_kept_plus_dropped(void **state) {
    (void)state;
    for (unsigned mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_STREAMING; mode += 2) {
        session_open(&session, CONFIG(.buffering_mode = mode, .buffer_bytes = SMALL_BUFFER));
        session_spawn(&session, "writers_until_told", 0);
        for (int i = 0; i < 30; i++) {
            serve_until_more_is_written();
        }
        session_finish(&session);
        assert_int_equal(check_numbered(&session.archive, false, session.dropped), session.dropped);
        session_free(&session);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(more_than_255_threads_all_have_their_names),
        scratch_test(so_do_more_exited_threads_than_the_definitions_hold),
        scratch_test(a_thread_that_ends_leaves_its_chunk_to_the_next),
        scratch_test(a_thread_keeps_its_order_and_name_in_destructors),
        scratch_test(no_flow_ends_before_it_begins),
        scratch_test(an_idle_thread_holds_nothing_up),
        scratch_test(a_paused_thread_pins_its_half_until_it_goes_on),
        scratch_test(a_stop_waits_for_a_paused_thread),
        scratch_test(tracing_restarts_under_busy_threads),
        scratch_test(written_equals_kept_plus_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
