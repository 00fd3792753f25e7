/* From registration to termination, with repeated commands and a manager that misbehaves. */
#include <string.h>

#include "provider/cases.h"

enum {
    UNKNOWN_MESSAGE = 99,
    UNKNOWN_REQUEST = 0x101,
    STRAY_COUNT = 77
};

static void write_and_stop(struct trial *trial) {
    write_instants(trial, FEW);
    stop(trial);
    audit(trial, EXPECT_ALL);
}

static void registers(struct trial *trial) {
    await_registration(trial, trial->test->number != 0);
    channel_send(trial, FXB_REGISTERED, 0);
    write_instants(trial, FEW);
}

static void joins_running_trace(struct trial *trial) {
    await_registration(trial, false);
    channel_send(trial, FXB_REGISTERED, 1);
    initialize(trial, usual(trial));
    start(trial, FXL_CLEAR_ENTIRE);
    write_and_stop(trial);
}

static void starts_before_program(struct trial *trial) {
    trial->first_events = FEW;
    await_registration(trial, false);
    channel_send(trial, FXB_REGISTERED, 1);
    trial_linger(trial);
    initialize(trial, usual(trial));
    start(trial, FXL_RETAIN);
    adapter_await(trial);
    stop(trial);
    if (audit(trial, EXPECT_SOUND) < FEW) {
        trial_decide(trial, VERDICT_OBSERVED, "the program ran on, and its first events were lost");
    }
}

static void runs_alone(struct trial *trial) {
    adapter_start(trial,
                  trial->test->number ? pool_format(&trial->pool, "%s/none", trial->folder) : NULL);
    write_instants(trial, FEW);
}

static void ignores_unknown_message(struct trial *trial) {
    begin(trial, usual(trial));
    channel_send(trial, UNKNOWN_MESSAGE, 1);
    ask_categories(trial);
    write_and_stop(trial);
}

static void waits_for_start(struct trial *trial) {
    prepare(trial, usual(trial));
    ask_categories(trial);
    write_wish(trial, (struct wish){.count = FEW, .forbidden = "it came before START"});
    start(trial, FXL_RETAIN);
    write_and_stop(trial);
}

static void ignores_second_initialize(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, FEW);
    initialize_again(trial);
    write_and_stop(trial);
}

static void ignores_second_start(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, FEW);
    send_start(trial, FXL_CLEAR_ENTIRE, NULL);
    ask_categories(trial);
    write_and_stop(trial);
}

static void ignores_idle_stop(struct trial *trial) {
    prepare(trial, usual(trial));
    if (trial->test->number) {
        start(trial, FXL_CLEAR_ENTIRE);
        write_and_stop(trial);
    }
    send_stop(trial);
    ask_categories(trial);
    start(trial, FXL_RETAIN);
    write_and_stop(trial);
}

static void terminates_running(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, FEW);
    terminate(trial);
    write_wish(trial, (struct wish){.count = FEW, .forbidden = "it came after TERMINATE"});
    audit(trial, EXPECT_ALL);
}

static void terminates_stopped(struct trial *trial) {
    begin(trial, usual(trial));
    write_and_stop(trial);
    terminate(trial);
    audit(trial, EXPECT_ALL);
}

static void terminates_unstarted(struct trial *trial) {
    prepare(trial, usual(trial));
    terminate(trial);
}

static void next_trace(struct trial *trial) {
    forbid_all(trial, "it belongs to the earlier trace");
    initialize(trial, (struct offer){.mode = FXL_MODE_STREAMING});
    start(trial, FXL_RETAIN);
    write_until_saves(trial, 1);
    stop(trial);
    audit(trial, EXPECT_COUNTED);
}

static void serves_next_trace(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, MANY);
    terminate(trial);
    next_trace(trial);
}

static void ends_on_bad_packet(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, FEW);
    fifo_expect_closing(trial);
    fifo_send(trial, (struct fxl_packet){.request = (uint16_t)trial->test->number,
                                         .data16 = trial->test->number == FXL_PACKET_BUFFER_SAVED});
    AWAIT(trial, trial->session.fifo < 0, "the FIFO to close")
    write_instants(trial, FEW);
}

static void ignores_stray_reply(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, FEW);
    fifo_send(trial, (struct fxl_packet){FXL_PACKET_BUFFER_SAVED, 0, STRAY_COUNT, 16});
    trial_linger(trial);
    write_and_stop(trial);
}

static void ignores_wrong_count(struct trial *trial) {
    begin(trial, usual(trial));
    trial->session.withholds = true;
    write_until_saves(trial, 1);
    fifo_send(trial, (struct fxl_packet){FXL_PACKET_BUFFER_SAVED, 0, STRAY_COUNT,
                                         trial->session.last_save.data64});
    trial_linger(trial);
    write_instants(trial, MANY);
    stop(trial);
    audit(trial, EXPECT_OLDEST);
}

/* In circular mode, a provider that records changes its buffer. */
static bool still_records(struct trial *trial, uint8_t *copy) {
    trial_linger(trial);
    if (!trial->is_decided) {
        memcpy(copy, trial->session.buffer, USUAL_BUFFER_BYTES);
    }
    write_instants(trial, FEW);
    return !trial->is_decided && memcmp(copy, trial->session.buffer, USUAL_BUFFER_BYTES) != 0;
}

static void ends_on_closed_fifo(struct trial *trial) {
    uint8_t *copy = pool_take(&trial->pool, USUAL_BUFFER_BYTES);
    begin(trial, usual(trial));
    trial_log(trial, "manager:  closes the FIFO");
    close_fd(&trial->session.fifo);
    bool went_on = false;
    while (still_records(trial, copy)) {
        went_on = true;
    }
    if (trial->awaited && went_on) {
        trial->awaited = "recording to end";
    }
}

static void outlives_manager(struct trial *trial) {
    begin(trial, (struct offer){.mode = FXL_MODE_CIRCULAR, .flags = FXB_OUTLIVES_MANAGER});
    trial_log(trial, "manager:  closes its sockets");
    close_fd(&trial->session.fifo);
    close_fd(&trial->channel);
    if (!still_records(trial, pool_take(&trial->pool, USUAL_BUFFER_BYTES))) {
        trial_decide(trial, VERDICT_OBSERVED, "recording ended with the manager");
    }
}

#define REGISTERS "REGISTER comes first, with version 1 and a name of up to 100 bytes of UTF-8."
#define ALONE "Without a manager, a provider does nothing, and its program runs as usual."
#define IDLE_STOP "A provider ignores STOP unless it is started."
#define CLOSES "Closing the FIFO answers TERMINATE. The records stay."
#define BAD_PACKET                                                                            \
    "A provider ends its trace, and closes the FIFO, on any packet but a BUFFER_SAVED whose " \
    "data16 is 0."

static const struct recipe recipes[] = {
    {"register/path", ONESHOT, PLAY(registers, REGISTERS)},
    {"register/abstract-socket", ONESHOT, PLAY(registers, REGISTERS), .number = 1},
    {"register/into-running-trace", ONESHOT,
     PLAY(joins_running_trace, "A provider takes INITIALIZE and START right after REGISTERED 1.")},
    {"register/first-events", ONESHOT,
     PLAY(starts_before_program,
          "A provider that is told REGISTERED 1 should start before its program runs on.")},
    {"register/no-manager", ONESHOT, SURVIVE(runs_alone, ALONE)},
    {"register/nobody-listens", ONESHOT, SURVIVE(runs_alone, ALONE), .number = 1},
    {"command/unknown", ONESHOT,
     PLAY(ignores_unknown_message, "A message of unknown type is ignored.")},
    {"command/initialize-only", ONESHOT,
     PLAY(waits_for_start, "Before START, a provider records nothing and sends no STARTED.")},
    {"command/second-initialize", ONESHOT,
     PLAY(ignores_second_initialize, "A provider ignores a second INITIALIZE.")},
    {"command/second-start", ONESHOT,
     PLAY(ignores_second_start, "A provider ignores START while it is started.")},
    {"command/stop-before-start", ONESHOT, PLAY(ignores_idle_stop, IDLE_STOP)},
    {"command/second-stop", ONESHOT, PLAY(ignores_idle_stop, IDLE_STOP), .number = 1},
    {"terminate/running", ALL_MODES,
     PLAY(terminates_running,
          "On TERMINATE a running provider stops, sends STOPPED, and closes the FIFO.")},
    {"terminate/stopped", ONESHOT, PLAY(terminates_stopped, CLOSES)},
    {"terminate/never-started", ONESHOT, PLAY(terminates_unstarted, CLOSES)},
    {"terminate/next-trace-after", ALL_MODES,
     PLAY(serves_next_trace, "A provider stays connected, and begins the next trace afresh.")},
    {"manager/request-0", STREAMING, PLAY(ends_on_bad_packet, BAD_PACKET)},
    {"manager/request-started", STREAMING, PLAY(ends_on_bad_packet, BAD_PACKET),
     .number = FXL_PACKET_STARTED},
    {"manager/request-unknown", STREAMING, PLAY(ends_on_bad_packet, BAD_PACKET),
     .number = UNKNOWN_REQUEST},
    {"manager/data16", STREAMING, PLAY(ends_on_bad_packet, BAD_PACKET),
     .number = FXL_PACKET_BUFFER_SAVED},
    {"manager/stray-reply", ALL_MODES,
     PLAY(ignores_stray_reply, "A BUFFER_SAVED that answers nothing changes nothing.")},
    {"manager/wrong-count", STREAMING,
     PLAY(ignores_wrong_count, "Only a BUFFER_SAVED with the request's count frees the half.")},
    {"manager/closes-fifo", CIRCULAR,
     PLAY(ends_on_closed_fifo, "A closed FIFO ends the trace, and the program runs on.")},
    {"manager/dies-with-file", CIRCULAR,
     PLAY(outlives_manager, "With flag 1, a provider should record on when its sockets close.")},
};

void add_session_cases(struct catalog *catalog) {
    add_recipes(catalog, recipes, COUNT_OF(recipes));
}
