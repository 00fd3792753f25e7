/* The seven states: each request in each, the timeouts, and providers that come late. */
#include <stdio.h>
#include <unistd.h>

#include "manager/tests/rig.h"

enum request {
    INITIALIZE,
    START,
    STOP,
    FLUSH,
    TERMINATE,
    REQUESTS
};

struct cell {
    enum fxtmanager_status status;
    enum fxtmanager_state next;
};

#define TO(state) \
    { FXTMANAGER_OK, FXTMANAGER_##state }
#define NO(error) \
    { FXTMANAGER_ERROR_##error, 0 }

static const struct cell table[][REQUESTS] = {
    [FXTMANAGER_READY] = {TO(INITIALIZED), NO(NOT_INITIALIZED), NO(NOT_INITIALIZED),
                          NO(NOT_INITIALIZED), NO(NOT_INITIALIZED)},
    [FXTMANAGER_INITIALIZED] = {NO(ALREADY_INITIALIZED), TO(STARTING), NO(NOT_STARTED),
                                NO(NOT_STARTED), TO(TERMINATING)},
    [FXTMANAGER_STARTING] = {NO(ALREADY_INITIALIZED), NO(ALREADY_STARTED), TO(STOPPING),
                             NO(NOT_STARTED), TO(TERMINATING)},
    [FXTMANAGER_STARTED] = {NO(ALREADY_INITIALIZED), NO(ALREADY_STARTED), TO(STOPPING), TO(STARTED),
                            TO(TERMINATING)},
    [FXTMANAGER_STOPPING] = {NO(ALREADY_INITIALIZED), NO(STOPPING), NO(NOT_STARTED), NO(ABORTED),
                             TO(TERMINATING)},
    [FXTMANAGER_STOPPED] = {NO(ALREADY_INITIALIZED), TO(STARTING), NO(NOT_STARTED), NO(ABORTED),
                            TO(TERMINATING)},
    [FXTMANAGER_TERMINATING] = {NO(ALREADY_INITIALIZED), NO(TERMINATING), NO(NOT_STARTED),
                                NO(ABORTED), TO(TERMINATING)},
};

static enum fxtmanager_status ask(struct rig *rig, enum request request) {
    switch (request) {
    case INITIALIZE:
        return fxtmanager_initialize(rig->manager, &rig->config);
    case START:
        return fxtmanager_start(rig->manager, 0, NULL);
    case STOP:
        return fxtmanager_stop(rig->manager, false);
    case FLUSH:
        return fxtmanager_flush(rig->manager);
    default:
        return fxtmanager_terminate(rig->manager);
    }
}

/* The provider has not yet read the command that a state of waiting has sent. */
static struct mock *reach(struct rig *rig, enum fxtmanager_state state) {
    static const enum request way_out[] = {0, INITIALIZE, START, 0, STOP, 0, TERMINATE};
    rig_renew(rig);
    struct mock *mock = join(rig, "first");
    for (enum fxtmanager_state now = FXTMANAGER_READY; now != state; now++) {
        assert_state(rig, now);
        if (now == FXTMANAGER_STARTING || now == FXTMANAGER_STOPPING) {
            settle(rig);
            mock_write(mock, 3);
        } else {
            ok(ask(rig, way_out[now]));
        }
    }
    assert_state(rig, state);
    return mock;
}

static void every_cell_of_the_table(void **state) {
    struct rig *rig = *state;
    for (enum fxtmanager_state from = FXTMANAGER_READY; from <= FXTMANAGER_TERMINATING; from++) {
        for (enum request request = 0; request < REQUESTS; request++) {
            struct cell cell = table[from][request];
            struct mock *mock = reach(rig, from);
            enum fxtmanager_state next = cell.next ? cell.next : from;
            rig->states[0] = '\0';
            enum fxtmanager_status status = ask(rig, request);
            require(status == cell.status, "request %d in state %d gave %d", request, from, status);
            assert_state(rig, next);
            assert_string_equal(rig->states, ((char[]){(char)(next == from ? 0 : '0' + next), 0}));
            assert_true((status == FXTMANAGER_OK) == (*fxtmanager_failure(rig->manager) == '\0'));
            if (next != FXTMANAGER_READY) {
                finish(rig);
                expect_events(rig, "first", 1, mock->serial);
                assert_null(broken_rule(rig->transcript.data, rig->transcript.length, 1));
            }
            assert_string_equal(rig->faults, "");
        }
    }
}

static void every_change_is_told_and_a_provider_stays_for_the_next_session(void **state) {
    struct rig *rig = *state;
    struct mock *mock = join(rig, "a");
    for (int i = 0; i < 2; i++) {
        begin(rig, FXTMANAGER_ONESHOT);
        stop(rig, false);
        start(rig, 0);
        finish(rig);
    }
    assert_string_equal(rig->states, "234563471234563471");
    assert_string_equal(mock->log, "R0 I S1 P S3 T I S1 P S3 T ");
}

static void without_providers_nothing_waits(void **state) {
    struct rig *rig = *state;
    ok(ask(rig, INITIALIZE));
    ok(ask(rig, START));
    ok(ask(rig, STOP));
    ok(ask(rig, TERMINATE));
    assert_string_equal(rig->states, "2345671");
    assert_int_equal(rig->archive.length, 8);
    expect_events(rig, "nobody", 1, 0);
}

static void a_late_provider_in_each_state(void **state) {
    static const char *const logs[] = {NULL,       "R0 ",   "R0 I ", "R1 I S1 ",
                                       "R1 I S1 ", "R0 I ", "R0 I ", "R0 "};
    struct rig *rig = *state;
    for (enum fxtmanager_state at = FXTMANAGER_READY; at <= FXTMANAGER_TERMINATING; at++) {
        reach(rig, at)->is_mute = true;
        struct mock *late = join(rig, "late");
        assert_string_equal(late->log, logs[at]);
        assert_state(rig, at);
        mock_close(&rig->mocks[0]);
        settle(rig);
        if (at == FXTMANAGER_READY || at == FXTMANAGER_TERMINATING) {
            assert_state(rig, FXTMANAGER_READY);
            continue;
        }
        if (!late->is_recording) {
            start(rig, FXTMANAGER_RETAIN);
            assert_string_equal(late->log, "R0 I S1 ");
        }
        mock_write(late, 5);
        finish(rig);
        expect_events(rig, "late", 1, 5);
    }
}

static void a_slow_starter_stays(void **state) {
    struct rig *rig = *state;
    struct mock *slow = join(rig, "slow");
    rig->config.start_timeout_ms = 1;
    ok(ask(rig, INITIALIZE));
    ok(ask(rig, START));
    ok(fxtmanager_wait(rig->manager));
    assert_state(rig, FXTMANAGER_STARTED);
    settle(rig);
    mock_write(slow, 4);
    finish(rig);
    expect_events(rig, "slow", 1, 4);
    assert_string_equal(rig->faults, "slow: it did not start in time\n");
}

static void a_provider_that_hangs_is_removed_and_its_buffer_read(void **state) {
    struct rig *rig = *state;
    for (enum request request = STOP; request <= TERMINATE; request += TERMINATE - STOP) {
        rig_renew(rig);
        struct mock *hung = join(rig, "hung");
        rig->config.stop_timeout_ms = 1;
        begin(rig, FXTMANAGER_STREAMING);
        hung->is_mute = true;
        mock_write(hung, HALF_EVENTS + 5);
        ok(ask(rig, request));
        ok(fxtmanager_wait(rig->manager));
        assert_state(rig, request == STOP ? FXTMANAGER_STOPPED : FXTMANAGER_READY);
        expect_events(rig, "hung", 1, HALF_EVENTS + 5);
        assert_contains(rig->faults, "hung: it did not stop in time");
        mock_obey(hung);
        assert_string_equal(hung->log, request == STOP ? "R0 I S1 P T " : "R0 I S1 T ");
        assert_int_equal(read(hung->fifo, &(char){0}, 1), 0);
    }
}

static void an_answer_that_came_in_time_counts_however_late_it_is_read(void **state) {
    struct rig *rig = *state;
    struct mock *mock = join(rig, "a");
    rig->config.stop_timeout_ms = 1;
    begin(rig, FXTMANAGER_ONESHOT);
    ok(ask(rig, STOP));
    mock_obey(mock);
    usleep(5000);
    ok(fxtmanager_wait(rig->manager));
    assert_string_equal(rig->faults, "");
    assert_string_equal(rig->states, "23456");
}

static void a_failed_output_aborts_the_session(void **state) {
    struct rig *rig = *state;
    struct mock *mock = join(rig, "a");
    begin(rig, FXTMANAGER_ONESHOT);
    mock_write(mock, 1);
    rig->refuses_output = true;
    stop(rig, true);
    assert_int_equal(fxtmanager_wait(rig->manager), FXTMANAGER_ERROR_ABORTED);
    assert_string_equal(fxtmanager_failure(rig->manager), "the output took no more");
    assert_string_equal(rig->states, "234571");
    assert_string_equal(mock->log, "R0 I S1 P T ");

    assert_int_equal(ask(rig, INITIALIZE), FXTMANAGER_ERROR_ABORTED);
    assert_state(rig, FXTMANAGER_READY);
    rig->refuses_output = false;
    begin(rig, FXTMANAGER_ONESHOT);
    mock_write(mock, 1);
    finish(rig);
    expect_events(rig, "a", 2, 2);
}

static void freeing_keeps_what_the_buffers_hold(void **state) {
    struct rig *rig = *state;
    struct mock *mock = reach(rig, FXTMANAGER_STARTED);
    fxtmanager_free(rig->manager);
    rig->manager = NULL;
    mock_obey(mock);
    assert_string_equal(mock->log, "R0 I S1 T X ");
    assert_string_equal(rig->states, "23471");
    expect_events(rig, "first", 1, 3);
}

static void meddle(struct rig *rig, const struct fxtmanager_event *event) {
    assert_state(rig, event->state);
    for (enum request request = 0; request < REQUESTS; request++) {
        assert_int_equal(ask(rig, request), FXTMANAGER_ERROR_INVALID);
    }
    assert_int_equal(fxtmanager_run(rig->manager, 0), FXTMANAGER_ERROR_INVALID);
    assert_int_equal(fxtmanager_wait(rig->manager), FXTMANAGER_ERROR_INVALID);
}

static void a_callback_can_make_no_request(void **state) {
    struct rig *rig = *state;
    rig->on_event = meddle;
    begin(rig, FXTMANAGER_ONESHOT);
    finish(rig);
    assert_string_equal(rig->states, "23471");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(every_cell_of_the_table),
        rig_test(every_change_is_told_and_a_provider_stays_for_the_next_session),
        rig_test(without_providers_nothing_waits),
        rig_test(a_late_provider_in_each_state),
        rig_test(a_slow_starter_stays),
        rig_test(a_provider_that_hangs_is_removed_and_its_buffer_read),
        rig_test(an_answer_that_came_in_time_counts_however_late_it_is_read),
        rig_test(a_failed_output_aborts_the_session),
        rig_test(freeing_keeps_what_the_buffers_hold),
        rig_test(a_callback_can_make_no_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
