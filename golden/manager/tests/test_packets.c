/* Every way to break the FIFO's rules. A witness shows that the others come to no harm. */
#include <unistd.h>

#include "core/array.h"
#include "manager/tests/rig.h"

#define SAVE(count, end) \
    { FXL_PACKET_SAVE_BUFFER, 0, count, end }

enum {
    DURABLE = MOCK_DEFINITION_BYTES,
    WRITTEN = HALF_EVENTS + 3
};

/* The suspect has filled a half and begun the next, and has not asked for a save. */
static struct mock *set_scene(struct rig *rig, enum fxtmanager_mode mode) {
    rig_renew(rig);
    struct mock *suspect = join(rig, "suspect");
    join(rig, "witness");
    begin(rig, mode);
    suspect->is_mute = true;
    mock_write(suspect, WRITTEN);
    return suspect;
}

static void say(struct rig *rig, struct mock *mock, struct fxl_packet packet) {
    assert_true(mock_send(mock, packet));
    settle(rig);
}

static bool has_reply(const struct mock *mock, struct fxl_packet request) {
    struct fxl_packet reply;
    if (recv(mock->fifo, &reply, sizeof reply, MSG_DONTWAIT) <= 0) {
        return false;
    }
    request.request = FXL_PACKET_BUFFER_SAVED;
    assert_memory_equal(&reply, &request, sizeof reply);
    return true;
}

static void expect_verdict(struct rig *rig, const char *fault, bool is_expelled, uint64_t events) {
    struct mock *suspect = &rig->mocks[0];
    struct mock *witness = &rig->mocks[1];
    assert_contains(rig->faults, fault);
    assert_lacks(rig->faults, "witness");
    assert_true((strchr(suspect->log, 'T') != NULL) == is_expelled);
    assert_null(strchr(witness->log, 'T'));
    mock_write(witness, 10);
    mock_close_fifo(suspect);
    finish(rig);
    expect_events(rig, "suspect", 1, events);
    expect_events(rig, "witness", 1, witness->serial);
    assert_true((stats_of(rig, "suspect").faults > 0) == (fault[0] != '\0'));
}

static void one_wrong_packet(void **state) {
    static const struct {
        struct fxl_packet packet;
        const char *fault;
        bool expels;
    } cases[] = {
        {{0, 0, 0, 0}, "unknown request", true},
        {{5, 0, 0, 0}, "unknown request", true},
        {{FXL_PACKET_BUFFER_SAVED, 0, 0, 0}, "unknown request", true},
        {{FXL_PACKET_STARTED, 1, 1, 0}, "reserved field", true},
        {{FXL_PACKET_STOPPED, 1, 0, 0}, "reserved field", true},
        {{FXL_PACKET_SAVE_BUFFER, 0x8000, 0, DURABLE}, "reserved field", true},
        {{FXL_PACKET_STARTED, 0, 1, 1}, "STARTED has an unused field", true},
        {{FXL_PACKET_STARTED, 0, 1, 0}, "STARTED answers no start", false},
        {{FXL_PACKET_STOPPED, 0, 1, 0}, "STOPPED has an unused field", true},
        {{FXL_PACKET_STOPPED, 0, 0, 1}, "STOPPED has an unused field", true},
        {{FXL_PACKET_STOPPED, 0, 0, 0}, "STOPPED answers no stop", false},
        {SAVE(1, DURABLE), "out of sequence", true},
        {SAVE(UINT32_MAX, DURABLE), "out of sequence", true},
        {SAVE(0, 8), "durable end", true},
        {SAVE(0, DURABLE + 4), "durable end", true},
        {SAVE(0, 256 + 8), "durable end", true},
        {SAVE(0, UINT64_MAX - 7), "durable end", true},
    };
    struct rig *rig = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
        say(rig, suspect, cases[i].packet);
        assert_false(has_reply(suspect, cases[i].packet));
        expect_verdict(rig, cases[i].fault, cases[i].expels, WRITTEN);
        assert_non_null(broken_rule(rig->transcript.data, rig->transcript.length, 1));
        assert_null(broken_rule(rig->transcript.data, rig->transcript.length, 2));
    }
}

static void a_packet_of_a_wrong_size(void **state) {
    struct rig *rig = *state;
    struct fxl_packet packets[2] = {SAVE(0, DURABLE)};
    for (size_t size = 15; size <= 17; size += 2) {
        assert_int_equal(write(set_scene(rig, FXTMANAGER_STREAMING)->fifo, packets, size), size);
        settle(rig);
        expect_verdict(rig, "not 16 bytes", true, WRITTEN);
    }
}

static void an_unknown_version_closes_the_fifo_and_its_data_is_ignored(void **state) {
    struct rig *rig = *state;
    for (uint32_t version = 0; version <= 2; version += 2) {
        rig_renew(rig);
        struct mock *suspect = join(rig, "suspect");
        join(rig, "witness");
        suspect->is_mute = true;
        begin(rig, FXTMANAGER_STREAMING);
        mock_write(suspect, WRITTEN);
        mock_send(suspect, (struct fxl_packet){FXL_PACKET_STARTED, .data32 = version});
        say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
        assert_state(rig, FXTMANAGER_STARTED);
        assert_false(mock_send(suspect, (struct fxl_packet){.request = FXL_PACKET_ALERT}));
        expect_verdict(rig, "unknown version", true, 0);
    }
}

static void a_save_in_another_mode(void **state) {
    struct rig *rig = *state;
    for (enum fxtmanager_mode mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_CIRCULAR; mode++) {
        struct mock *suspect = set_scene(rig, mode);
        say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
        assert_false(has_reply(suspect, (struct fxl_packet){0}));
        expect_verdict(rig, "other than streaming", false, WRITTEN);
    }
}

static void a_save_while_stopped(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    stop(rig, false);
    say(rig, suspect, (struct fxl_packet){.request = FXL_PACKET_STOPPED});
    say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
    assert_false(has_reply(suspect, (struct fxl_packet){0}));
    expect_verdict(rig, "while it was stopped", false, WRITTEN);
}

static void a_save_is_served_while_starting_stopping_and_terminating(void **state) {
    struct rig *rig = *state;
    struct mock *mock = join(rig, "a");
    mock->is_mute = true;
    begin(rig, FXTMANAGER_STREAMING);
    mock_write(mock, 1);
    for (uint32_t count = 0; count < 3; count++) {
        struct fxl_packet request = SAVE(count, DURABLE);
        mock->is_saving = false;
        mock_write(mock, HALF_EVENTS);
        ok(count == 0   ? FXTMANAGER_OK
           : count == 1 ? fxtmanager_stop(rig->manager, false)
                        : fxtmanager_terminate(rig->manager));
        assert_state(rig, FXTMANAGER_STARTING + 2 * count);
        mock_send(mock, request);
        serve_all(rig->manager);
        assert_true(has_reply(mock, request));
        expect_events(rig, "a", 1, (count + 1) * HALF_EVENTS);
    }
    mock_close_fifo(mock);
    settle(rig);
    expect_events(rig, "a", 1, 3 * HALF_EVENTS + 1);
    assert_string_equal(rig->faults, "");
}

static void a_wrong_second_save(void **state) {
    static const struct {
        struct fxl_packet packet;
        const char *fault;
    } cases[] = {{SAVE(0, DURABLE), "out of sequence"},
                 {SAVE(2, DURABLE), "out of sequence"},
                 {SAVE(1, DURABLE - 16), "durable end"}};
    struct rig *rig = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
        say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
        assert_true(has_reply(suspect, (struct fxl_packet)SAVE(0, DURABLE)));
        say(rig, suspect, cases[i].packet);
        assert_false(has_reply(suspect, cases[i].packet));
        expect_verdict(rig, cases[i].fault, true, WRITTEN);
    }
}

static void a_second_save_before_the_reply(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    mock_send(suspect, (struct fxl_packet)SAVE(0, DURABLE));
    say(rig, suspect, (struct fxl_packet)SAVE(1, DURABLE));
    expect_verdict(rig, "before the reply", true, WRITTEN);
}

static void a_save_with_a_wrong_header(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    suspect->header->magic++;
    say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
    assert_false(has_reply(suspect, (struct fxl_packet){0}));
    suspect->header->magic--;
    expect_verdict(rig, "header is wrong: the magic", true, WRITTEN);
}

static void a_save_that_cannot_be_written_ends_the_session(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    rig->refuses_output = true;
    say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
    assert_false(has_reply(suspect, (struct fxl_packet){0}));
    assert_int_equal(fxtmanager_run(rig->manager, 0), FXTMANAGER_ERROR_ABORTED);
    assert_state(rig, FXTMANAGER_READY);
    assert_string_equal(rig->mocks[1].log, "R0 I S1 T ");
}

static void a_fifo_without_room_for_the_reply(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    suspect->header->rolling_data_end[0] = suspect->header->rolling_data_end[1] = 0;
    for (uint32_t count = 0; count < 1000000 && rig->faults[0] == '\0'; count++) {
        say(rig, suspect, (struct fxl_packet)SAVE(count, DURABLE));
    }
    expect_verdict(rig, "no room for BUFFER_SAVED", true, 0);
}

static void an_expelled_provider_is_still_heard(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    say(rig, suspect, (struct fxl_packet){0});
    say(rig, suspect, (struct fxl_packet)SAVE(0, DURABLE));
    assert_true(has_reply(suspect, (struct fxl_packet)SAVE(0, DURABLE)));
    expect_events(rig, "suspect", 1, HALF_EVENTS);
    say(rig, suspect, (struct fxl_packet){.request = FXL_PACKET_STOPPED});
    assert_int_equal(stats_of(rig, "suspect").faults, 1);
    expect_verdict(rig, "unknown request", true, WRITTEN);
}

static void either_socket_may_close_with_packets_queued(void **state) {
    struct rig *rig = *state;
    for (int closes_channel = 0; closes_channel < 2; closes_channel++) {
        struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
        ok(fxtmanager_watch_alert(rig->manager));
        mock_send(suspect, (struct fxl_packet)SAVE(0, DURABLE));
        serve_all(rig->manager); /* its reply stays unread, which makes the close a reset */
        for (int i = 0; i < 100; i++) {
            mock_send(suspect, (struct fxl_packet){FXL_PACKET_ALERT, .data16 = 0x2121});
        }
        int *fd = closes_channel ? &suspect->channel : &suspect->fifo;
        close(*fd);
        *fd = -1;
        settle(rig);
        assert_string_equal(rig->alerts, "!!\n");
        expect_events(rig, "suspect", 1, WRITTEN);
        expect_verdict(rig, "", !closes_channel, WRITTEN);
    }
}

static void a_flood_does_not_starve_the_others(void **state) {
    struct rig *rig = *state;
    struct mock *suspect = set_scene(rig, FXTMANAGER_STREAMING);
    struct mock *witness = &rig->mocks[1];
    for (int turn = 0; turn < 20; turn++) {
        while (mock_send(suspect, (struct fxl_packet){.request = FXL_PACKET_STOPPED})) {
        }
        while (mock_tell(suspect, 1000, 0, "", 0)) {
        }
        mock_write(witness, HALF_EVENTS + (turn == 0));
        ok(fxtmanager_run(rig->manager, 0));
        mock_obey(witness);
        assert_false(witness->is_saving);
    }
    assert_int_equal(witness->dropped, 0);
    assert_true(stats_of(rig, "suspect").faults > 1000);
    assert_int_equal(strlen(rig->faults), 8 * strlen("suspect: STOPPED answers no stop\n"));
    expect_verdict(rig, "answers no stop", false, WRITTEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(one_wrong_packet),
        rig_test(a_packet_of_a_wrong_size),
        rig_test(an_unknown_version_closes_the_fifo_and_its_data_is_ignored),
        rig_test(a_save_in_another_mode),
        rig_test(a_save_while_stopped),
        rig_test(a_save_is_served_while_starting_stopping_and_terminating),
        rig_test(a_wrong_second_save),
        rig_test(a_second_save_before_the_reply),
        rig_test(a_save_with_a_wrong_header),
        rig_test(a_save_that_cannot_be_written_ends_the_session),
        rig_test(a_fifo_without_room_for_the_reply),
        rig_test(an_expelled_provider_is_still_heard),
        rig_test(either_socket_may_close_with_packets_queued),
        rig_test(a_flood_does_not_starve_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
