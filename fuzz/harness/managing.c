#include "harness/managing.h"

#include <string.h>

static void on_event(void *context, const struct fxtmanager_event *event) {
    static const unsigned successors[] = {
        [FXTMANAGER_READY] = STATE(INITIALIZED),
        [FXTMANAGER_INITIALIZED] = STATE(STARTING) | STATE(TERMINATING),
        [FXTMANAGER_STARTING] = STATE(STARTED) | STATE(STOPPING) | STATE(TERMINATING),
        [FXTMANAGER_STARTED] = STATE(STOPPING) | STATE(TERMINATING),
        [FXTMANAGER_STOPPING] = STATE(STOPPED) | STATE(TERMINATING),
        [FXTMANAGER_STOPPED] = STATE(STARTING) | STATE(TERMINATING),
        [FXTMANAGER_TERMINATING] = STATE(READY)};
    struct stage *stage = context;
    if (event->kind == FXTMANAGER_EVENT_STATE) {
        REQUIRE(successors[stage->state] >> event->state & 1,
                "each change of state is one that the controller has");
        stage->state = event->state;
    } else if (event->kind == FXTMANAGER_EVENT_ALERT) {
        REQUIRE(strlen(event->text) <= FXTMANAGER_MAX_ALERT_BYTES, "an alert has up to 14 bytes");
        stage->alerts++;
    } else if (event->kind == FXTMANAGER_EVENT_FAULT) {
        require_plain_line(event->text, "a fault is one plain line");
        stage->faulty |= UINT64_C(1) << event->provider->id % 64;
        stage->has_packet_fault |= !strstr(event->text, "its buffer");
    } else {
        property_failed("no provider makes the manager fail", event->text);
    }
}

void stage_open(struct stage *stage, struct fxt_bytes script) {
    *stage = (struct stage){.script = script, .state = FXTMANAGER_READY};
    stage->manager = fxtmanager_new(NULL, on_event, stage);
    REQUIRE(stage->manager, "a manager can be made");
}

void stage_close(struct stage *stage) {
    fxtmanager_free(stage->manager);
    buffer_free(&stage->archive);
    buffer_free(&stage->transcript);
}

uint8_t next_byte(struct stage *stage) {
    if (stage->script.length == 0) {
        return 0;
    }
    stage->script.length--;
    return *stage->script.data++;
}

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    struct stage *stage = context;
    return !stage->refuses_output && buffer_add(&stage->archive, bytes, length);
}

static bool on_transcript(void *context, const uint8_t *bytes, size_t length) {
    return buffer_add(&((struct stage *)context)->transcript, bytes, length);
}

enum fxtmanager_status stage_initialize(struct stage *stage, enum fxtmanager_mode mode,
                                        bool defers) {
    if (stage->state == FXTMANAGER_READY) {
        stage->transcript.length = 0;
    }
    return fxtmanager_initialize(stage->manager,
                                 &(struct fxtmanager_config){.on_output = on_output,
                                                             .on_transcript = on_transcript,
                                                             .context = stage,
                                                             .buffering_mode = mode,
                                                             .buffer_bytes = 4096,
                                                             .start_timeout_ms = UINT64_MAX,
                                                             .stop_timeout_ms = UINT64_MAX,
                                                             .defer_transfer = defers,
                                                             .monotonic_clock = true});
}
