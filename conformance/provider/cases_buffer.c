/* The header, the records, and what happens when a buffer fills or its provider dies. */
#include <inttypes.h>

#include "binding/counter.h"
#include "provider/cases.h"

enum {
    LARGE_BUFFER_BYTES = 32 << 20,
    THREADS = 4,
    CROWD = 40,
    SAVES = 5,
    ENDLESS = 1 << 22 /* events; a kill comes long before the last */
};

static void begin_sized(struct trial *trial, uint64_t size) {
    begin(trial, (struct offer){.mode = trial->test->variant, .size = size});
}

static void lays_out(struct trial *trial) {
    begin_sized(trial, trial->test->number);
    write_instants(trial, 1);
    stop(trial);
    audit(trial, EXPECT_ALL);
}

static void leaves_unused_fields(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, MANY);
    stop(trial);
    struct fxl_buffer_head head = archive_head(trial);
    REQUIRE(trial, head.fault_count == 0, "%s, at byte %" PRIu64, head.faults[0].message,
            head.faults[0].offset);
}

static void survives_odd_size(struct trial *trial) {
    await_registration(trial, false);
    channel_send(trial, FXB_REGISTERED, 0);
    initialize(trial, (struct offer){.mode = FXL_MODE_CIRCULAR, .size = trial->test->number});
    /* Whether the provider closes the FIFO is its own affair. */
    int unwatched = trial->session.fifo;
    trial->session.fifo = -1;
    send_start(trial, FXL_CLEAR_ENTIRE, NULL);
    ask_categories(trial);
    write_instants(trial, MANY);
    close_fd(&unwatched);
}

static void writes(struct trial *trial, struct wish wish) {
    begin(trial, usual(trial));
    write_wish(trial, wish);
    stop(trial);
    audit(trial, EXPECT_ALL);
}

static void writes_type(struct trial *trial) {
    writes(trial, (struct wish){.count = FEW, .type = (unsigned)trial->test->number});
}

static void writes_text(struct trial *trial) {
    writes(trial, (struct wish){.count = FEW, .text_length = trial->test->number});
}

static void writes_on_threads(struct trial *trial) {
    begin_sized(trial, ROOMY_BUFFER_BYTES);
    write_on_threads(trial, THREADS, 200);
    stop(trial);
    audit(trial, EXPECT_ALL);
}

static void keeps_time(struct trial *trial) {
    struct fxb_clock clock = trial->test->number ? fxb_choose_clock() : (struct fxb_clock){0};
    if (trial->test->number && clock.ticks_per_second == 0) {
        trial_decide(trial, VERDICT_UNSUPPORTED, "this machine has no counter to offer");
    }
    trial->checks_time = true;
    begin(trial, (struct offer){.clock = clock});
    write_instants(trial, FEW);
    stop(trial);
    audit(trial, EXPECT_ALL);
}

static void overflows(struct trial *trial) {
    begin_sized(trial, trial->test->number);
    write_instants(trial, MANY);
    stop(trial);
    audit(trial, after_many(trial));
}

/* Each stop finds the writer at another place in its half. */
static void wraps_in_steps(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, MANY);
    for (int i = 0; i < 6; i++) {
        write_instants(trial, MANY / 13);
        stop(trial);
        audit(trial, EXPECT_NEWEST);
        start(trial, FXL_RETAIN);
    }
}

static void saves_in_turn(struct trial *trial) {
    begin_sized(trial, trial->test->number);
    write_until_saves(trial, SAVES);
    stop(trial);
    audit(trial, EXPECT_COUNTED);
}

static void saves_new_definitions(struct trial *trial) {
    begin(trial, usual(trial));
    write_until_saves(trial, 1);
    write_wish(trial, (struct wish){.count = FEW, .category = "net"});
    write_until_saves(trial, trial->session.saves + 2);
    write_wish(trial, (struct wish){.count = FEW, .category = "gfx.draw"});
    stop(trial);
    audit(trial, EXPECT_COUNTED);
}

static void waits_for_reply(struct trial *trial) {
    begin(trial, usual(trial));
    trial->session.withholds = true;
    write_until_saves(trial, 1);
    write_instants(trial, MANY);
    trial_linger(trial);
    if (trial->test->number) {
        fifo_release(trial);
        write_until_saves(trial, SAVES);
    }
    stop(trial);
    audit(trial, trial->test->number ? EXPECT_COUNTED : EXPECT_OLDEST);
}

/* Even the smallest events pass the first half, and those of up to 56 bytes fit in the two. */
static void stops_at_first_switch(struct trial *trial) {
    begin(trial, usual(trial));
    trial->session.withholds = true;
    write_instants(trial, MANY / 4);
    stop(trial);
    audit(trial, EXPECT_OLDEST);
}

static void drops_oversized(struct trial *trial) {
    begin_sized(trial, FXL_BUFFER_PAGE_BYTES);
    write_instants(trial, 1);
    write_wish(trial, (struct wish){.count = 3, .text_length = FXL_BUFFER_PAGE_BYTES});
    write_instants(trial, 1);
    stop(trial);
    REQUIRE(trial, audit(trial, EXPECT_COUNTED) > 0, "even the first, small event was dropped");
}

static void drops_on_threads(struct trial *trial) {
    begin(trial, usual(trial));
    write_instants(trial, 1);
    write_on_threads(trial, THREADS, MANY);
    stop(trial);
    REQUIRE(trial, audit(trial, EXPECT_COUNTED) > 0, "every event was dropped");
}

static void fills_durable_region(struct trial *trial) {
    begin_sized(trial, FXL_BUFFER_PAGE_BYTES);
    write_on_threads(trial, CROWD, 1);
    stop(trial);
    audit(trial, EXPECT_SOUND);
}

static void begin_chunked(struct trial *trial) {
    begin(trial, usual(trial));
    if (!archive_head(trial).chunked) {
        trial_decide(trial, VERDICT_UNSUPPORTED, "the buffer is not chunked, and promises nothing");
    }
}

static void dies(struct trial *trial) {
    begin_chunked(trial);
    write_instants(trial, trial->test->number);
    adapter_kill(trial);
    audit(trial, trial->test->number == FEW ? EXPECT_ALL : after_many(trial));
}

static bool has_overflowed(struct trial *trial) {
    struct fxl_buffer_header header = archive_head(trial).header;
    return header.wrapped_count > 2 || header.num_records_dropped > 0;
}

static void dies_while_writing(struct trial *trial) {
    begin_chunked(trial);
    adapter_begin_writing(trial, (struct wish){.count = ENDLESS}, 0);
    while (!trial->is_decided && trial->unanswered > 0 && !has_overflowed(trial)) {
        trial_step(trial, "the buffer to fill", 1);
    }
    adapter_kill(trial);
    audit(trial, after_many(trial));
}

#define LAYOUT "The header is valid by STARTED, has the mode asked for, and is final by STOPPED."
#define AS_ASKED "The records lint, and are those that the program asked for."
#define TIMES "Times, at the rate of the initialization record, are those of CLOCK_MONOTONIC."
#define ONESHOT_FILLS "A full oneshot buffer keeps the first events, and counts the others."
#define WRAPS "A circular buffer keeps the last events without a gap, and asks for no save."
#define SAVES_IN_TURN                                                                         \
    "Each full half is offered once, counting from 0, with the durable end. Nothing is lost " \
    "uncounted."
#define WITHHELD                                                                                \
    "Until BUFFER_SAVED, a provider leaves that half alone, asks for no other save, and drops " \
    "rather than blocks."
#define PROMISE                                                                              \
    "A chunked buffer has a current header and whole records at every moment, and so after " \
    "SIGKILL."

static const struct recipe recipes[] = {
    {"header/4-kib", ALL_MODES, PLAY(lays_out, LAYOUT), .number = FXL_BUFFER_PAGE_BYTES},
    {"header/12-kib", ALL_MODES, PLAY(lays_out, LAYOUT), .number = 3 * FXL_BUFFER_PAGE_BYTES},
    {"header/32-mib", ALL_MODES, PLAY(lays_out, LAYOUT), .number = LARGE_BUFFER_BYTES},
    {"header/unused-fields", ALL_MODES,
     PLAY(leaves_unused_fields, "The header's reserved and unused fields are 0.")},
    {"header/100-bytes", CIRCULAR,
     SURVIVE(survives_odd_size, "A buffer of a size that is not allowed causes no crash or hang."),
     .number = 100},
    {"record/text-1", ONESHOT, PLAY(writes_text, AS_ASKED), .number = 1},
    {"record/text-8", ONESHOT, PLAY(writes_text, AS_ASKED), .number = 8},
    {"record/text-1001", ALL_MODES, PLAY(writes_text, AS_ASKED), .number = 1001},
    {"record/threads", ALL_MODES, PLAY(writes_on_threads, AS_ASKED)},
    {"record/monotonic-clock", ONESHOT, PLAY(keeps_time, TIMES)},
    {"record/offered-clock", ONESHOT, PLAY(keeps_time, TIMES), .number = 1},
    {"oneshot/fills", ONESHOT, PLAY(overflows, ONESHOT_FILLS)},
    {"oneshot/fills-4-kib", ONESHOT, PLAY(overflows, ONESHOT_FILLS),
     .number = FXL_BUFFER_PAGE_BYTES},
    {"circular/wraps", CIRCULAR, PLAY(overflows, WRAPS)},
    {"circular/wraps-4-kib", CIRCULAR, PLAY(overflows, WRAPS), .number = FXL_BUFFER_PAGE_BYTES},
    {"circular/stops-anywhere", CIRCULAR, PLAY(wraps_in_steps, WRAPS)},
    {"streaming/saves", STREAMING, PLAY(saves_in_turn, SAVES_IN_TURN)},
    {"streaming/saves-4-kib", STREAMING, PLAY(saves_in_turn, SAVES_IN_TURN),
     .number = FXL_BUFFER_PAGE_BYTES},
    {"streaming/burst", STREAMING, PLAY(overflows, SAVES_IN_TURN)},
    {"streaming/new-definitions", STREAMING,
     PLAY(saves_new_definitions, "A save's durable end covers all that its half refers to.")},
    {"streaming/reply-withheld", STREAMING, PLAY(waits_for_reply, WITHHELD)},
    {"streaming/reply-late", STREAMING, PLAY(waits_for_reply, WITHHELD), .number = 1},
    {"streaming/stop-after-switch", STREAMING,
     PLAY(stops_at_first_switch, "A stop right after the first switch loses neither half.")},
    {"drop/oversized", ALL_MODES,
     PLAY(drops_oversized, "A record that is larger than its region is dropped, and counted.")},
    {"drop/threads", ONESHOT | STREAMING,
     PLAY(drops_on_threads, "The drops of every thread are counted.")},
    {"drop/durable-full", CIRCULAR | STREAMING,
     PLAY(fills_durable_region, "A full durable region leaves a valid header and sound records.")},
    {"kill/early", ALL_MODES, PLAY(dies, PROMISE), .number = FEW},
    {"kill/full", ALL_MODES, PLAY(dies, PROMISE), .number = MANY},
    {"kill/while-writing", ALL_MODES, PLAY(dies_while_writing, PROMISE)},
};

void add_buffer_cases(struct catalog *catalog) {
    static const struct recipe of_type = {"", ONESHOT, PLAY(writes_type, AS_ASKED)};
    add_recipes(catalog, recipes, COUNT_OF(recipes));
    for (unsigned type = 0; type < EVENT_TYPES; type++) {
        add_case(catalog, CASE(of_type.script.family, .number = type), "record/%s",
                 event_type_name(type));
    }
}
