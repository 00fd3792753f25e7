/* The input is what one provider sends and writes into its buffer, beside an honest one. The first
 * byte picks the mode; after it, a byte's low half is the step and its high half the argument. */
#include "harness/managing.h"

enum {
    LIAR_ID = 1,
    WITNESS_ID = 2,
    MOST_PACKETS = 200 /* so that the liar's FIFO has room for every reply */
};

enum step {
    RAW_PACKET,
    STARTED,
    STOPPED,
    SAVE,
    SCRIBBLE_ON_HEADER,
    SCRIBBLE,
    WRITE,
    OBEY,
    MESSAGE,
    WITNESS,
    STOP,
    START,
    SERVE,
    DIE,
    STEPS
};

struct play {
    struct stage stage;
    struct mock liar;
    struct mock witness;
    unsigned packets;
    bool may_lose; /* the witness */
    bool has_scribbled;
    bool has_written_results;
};

static void send_packet(struct play *play, enum step step, unsigned argument) {
    struct fxl_packet packets[2] = {{0}};
    size_t length = step == RAW_PACKET && argument < 2 ? 15 + 2 * argument : sizeof packets[0];
    if (step == RAW_PACKET) {
        for (size_t i = 0; i < length; i++) {
            ((uint8_t *)packets)[i] = next_byte(&play->stage);
        }
    } else if (step == SAVE) {
        packets[0] = (struct fxl_packet){FXL_PACKET_SAVE_BUFFER, 0, argument,
                                         2 * (uint64_t)next_byte(&play->stage)};
    } else {
        packets[0] = step == STARTED ? (struct fxl_packet){FXL_PACKET_STARTED, .data32 = 1}
                                     : (struct fxl_packet){.request = FXL_PACKET_STOPPED};
    }
    if (play->packets++ < MOST_PACKETS) {
        send(play->liar.fifo, packets, length, MSG_DONTWAIT | MSG_NOSIGNAL);
    }
}

static void scribble(struct play *play, size_t at, unsigned count) {
    for (unsigned i = 0; i <= count && play->liar.header; i++) {
        ((uint8_t *)play->liar.header)[(at + i) % play->liar.size] = next_byte(&play->stage);
    }
    play->has_scribbled = true;
}

static void work_honestly(struct play *play, unsigned count) {
    const struct fxl_buffer_header *header = play->witness.header;
    mock_write(&play->witness, count);
    play->may_lose |=
        header && header->buffering_mode == FXL_MODE_CIRCULAR && header->wrapped_count > 1;
}

static void restart(struct play *play, enum fxtmanager_disposition disposition) {
    if (fxtmanager_start(play->stage.manager, disposition, NULL) == FXTMANAGER_OK) {
        play->may_lose |= disposition != FXTMANAGER_RETAIN && !play->has_written_results;
    }
}

static void take_step(struct play *play, enum step step, unsigned argument) {
    struct stage *stage = &play->stage;
    switch (step) {
    case SCRIBBLE_ON_HEADER:
        scribble(play, next_byte(stage), argument);
        break;
    case SCRIBBLE:
        scribble(play, 16 * (size_t)next_byte(stage), argument);
        break;
    case WRITE:
        /* The mock trusts its own header. */
        mock_write(&play->liar, play->has_scribbled ? 0 : 8 * argument + 1);
        break;
    case OBEY:
        mock_obey(&play->liar);
        break;
    case MESSAGE:
        mock_tell(&play->liar, (uint16_t)argument, next_byte(stage), "a\0b", 3);
        break;
    case WITNESS:
        work_honestly(play, 8 * argument + 1);
        break;
    case STOP:
        if (fxtmanager_stop(stage->manager, argument & 1) == FXTMANAGER_OK) {
            play->has_written_results = argument & 1;
        }
        break;
    case START:
        restart(play, argument % 3 + 1);
        break;
    case SERVE:
        serve_all(stage->manager);
        mock_obey(&play->witness);
        break;
    case DIE:
        mock_close_fifo(&play->liar);
        break;
    default:
        send_packet(play, step, argument);
    }
}

static void begin(struct play *play) {
    struct stage *stage = &play->stage;
    const char *address = fxtmanager_address(stage->manager);
    REQUIRE(mock_connect(&play->liar, address, "liar", 1), "a provider can connect");
    serve_all(stage->manager);
    REQUIRE(mock_connect(&play->witness, address, "witness", 2), "a provider can connect");
    play->liar.is_mute = true;
    stage_initialize(stage, next_byte(stage) % 3 + 1, false);
    fxtmanager_start(stage->manager, 0, NULL);
    take_step(play, SERVE, 0);
    take_step(play, OBEY, 0);
}

static void check_outcome(const struct play *play) {
    const struct stage *stage = &play->stage;
    struct tally found = tally(stage->archive.data, stage->archive.length, "witness");
    REQUIRE(stage->state == FXTMANAGER_READY, "the session ends when its providers have left");
    REQUIRE(found.is_framed, "the archive keeps its framing");
    REQUIRE(found.is_ordered && found.others == 0 && found.declarations <= 1 &&
                (play->may_lose || found.events == play->witness.serial) &&
                (play->witness.dropped > 0 || found.buffer_full_events == 0),
            "another provider's sections hold its own events, all of them, once");
    REQUIRE((stage->faulty >> WITNESS_ID & 1) == 0, "an honest provider has no fault");
    REQUIRE(play->has_scribbled || !stage->has_packet_fault ||
                broken_rule(stage->transcript.data, stage->transcript.length, LIAR_ID),
            "the transcript shows a fault that the manager finds in the packets");
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    struct play play = {0};
    (void)choices;
    stage_open(&play.stage, input);
    begin(&play);
    while (play.stage.script.length > 0) {
        uint8_t byte = next_byte(&play.stage);
        take_step(&play, (byte & 15) % STEPS, byte >> 4);
    }
    fxtmanager_terminate(play.stage.manager);
    mock_obey(&play.witness);
    mock_close(&play.liar);
    serve_all(play.stage.manager);
    check_outcome(&play);
    mock_close(&play.witness);
    stage_close(&play.stage);
}
