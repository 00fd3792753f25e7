/* Forks, signals, libraries, descriptors and the ends of threads. */
#include "session.h"
#include "support/text.h"

#define SMALL_STREAM CONFIG(.buffering_mode = FXTMANAGER_STREAMING, .buffer_bytes = 8192)

static struct session session;

static bool only_the_childs_mark_is_its_own(void *context, const struct fxt_record *record) {
    (void)context;
    return record->kind != FXT_KIND_EVENT ||
           (record->thread.pid == record->thread.tid &&
            (record->thread.pid == (uint64_t)session.subject) == (record->as.event.id != 2));
}

static void a_forked_child_is_a_provider_of_its_own(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session.archive.also = only_the_childs_mark_is_its_own;
    session_spawn(&session, "forks", 0);
    session_finish(&session);
    assert_contains(session.archive.lines, "6 mark mark 1\n6 mark mark 3\n6 mark mark 4\n");
    assert_contains(session.archive.lines, "6 mark mark 2\n");
    assert_int_equal(session.archive.lines_length, 4 * strlen("6 mark mark 1\n"));
    session_free(&session);
}

static void the_sites_of_an_unloaded_library_are_forgotten(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session_spawn(&session, "unloads", 0);
    session_reach(&session, 1);
    session_stop(&session, true);
    session_start(&session, FXTMANAGER_CLEAR_ENTIRE);
    session_finish(&session);
    assert_string_equal(session.archive.lines, "0 plugin inside 0\n0 plugin inside 0\n");
    session_free(&session);
}

static void descriptors_that_the_program_has_reused_are_left_alone(void **state) {
    (void)state;
    session_open(&session, SMALL_STREAM);
    session_spawn(&session, "reuses_descriptors", 0);
    session_reach(&session, 1);
    assert_int_equal(fxtmanager_terminate(session.manager), 0);
    assert_int_equal(fxtmanager_wait(session.manager), 0);
    assert_int_equal(session_await_end(&session), 0);
    archive_close(&session.archive);
    assert_contains(session.archive.lines, "6 mark mark 1\n");
    session_free(&session);
}

static void a_signal_waits_for_the_end_of_a_fork(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session.archive.also = only_the_childs_mark_is_its_own;
    session_spawn(&session, "signals_inside_fork", 0);
    session_finish(&session);
    assert_contains(session.archive.lines, "6 mark mark 1\n6 mark mark 3\n");
    assert_contains(session.archive.lines, "6 mark mark 2\n");
    session_free(&session);
}

static void fork_and_exit_work_while_other_threads_trace(void **state) {
    enum {
        FORKS = 10
    };
    (void)state;
    for (unsigned mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_STREAMING; mode++) {
        session_open(&session, CONFIG(.buffering_mode = mode, .buffer_bytes = 64 << 10));
        session_spawn(&session, "forks_among_writers", FORKS);
        session_finish(&session);
        assert_int_equal(occurrences(session.archive.lines, "6 mark mark 2\n"), FORKS);
        session_free(&session);
    }
}

static void a_manager_that_does_not_read_holds_no_fork_up(void **state) {
    (void)state;
    session_open(&session, SMALL_STREAM);
    session_spawn(&session, "forks_beside_a_deaf_manager", 0);
    session_reach(&session, 1);
    session.board->allowed = 1;
    assert_int_equal(wait_for(session.subject), 0);
    session_terminate(&session);
    session_free(&session);
}

static void count_provider(void *count, const struct fxtmanager_provider *provider) {
    (void)provider;
    ++*(unsigned *)count;
}

static void two_copies_of_the_library_make_one_provider(void **state) {
    unsigned providers = 0;
    (void)state;
    session_open(&session, CONFIG(0));
    session_spawn(&session, "unloads", 1);
    session_reach(&session, 1);
    fxtmanager_get_providers(session.manager, count_provider, &providers);
    assert_int_equal(providers, 1);
    session_finish(&session);
    assert_string_equal(session.archive.lines, "0 plugin inside 0\n0 plugin inside 0\n");
    session_free(&session);
}

static void the_process_ends_with_the_last_of_its_own_threads(void **state) {
    (void)state;
    session_open(&session, CONFIG(0));
    session_spawn(&session, "main_thread_ends_first", 0);
    session_finish(&session);
    assert_string_equal(session.archive.lines, "6 mark mark 1\n6 mark mark 2\n6 mark mark 3\n");
    session_free(&session);
}

static void tracing_is_no_cancellation_point(void **state) {
    (void)state;
    session_open(&session, SMALL_STREAM);
    session_spawn(&session, "cancelled_thread", 0);
    session_finish(&session);
    session_free(&session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_forked_child_is_a_provider_of_its_own),
        scratch_test(a_signal_waits_for_the_end_of_a_fork),
        scratch_test(fork_and_exit_work_while_other_threads_trace),
        scratch_test(a_manager_that_does_not_read_holds_no_fork_up),
        scratch_test(the_sites_of_an_unloaded_library_are_forgotten),
        scratch_test(two_copies_of_the_library_make_one_provider),
        scratch_test(descriptors_that_the_program_has_reused_are_left_alone),
        scratch_test(the_process_ends_with_the_last_of_its_own_threads),
        scratch_test(tracing_is_no_cancellation_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
