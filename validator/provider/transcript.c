#include "provider/transcript.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define AT(member) offsetof(struct fxl_entry, member)

enum {
    LEAST_DURABLE_END = 16, /* the initialization record */
    MOST_WAITING_STARTS = 32
};

struct fxl_entry fxl_packet_entry(enum fxl_entry_kind kind, uint32_t provider, uint64_t time,
                                  const void *message, size_t length) {
    struct fxl_entry entry = {
        (uint16_t)kind, length < UINT16_MAX ? (uint16_t)length : UINT16_MAX, provider, time, {0}};
    memcpy(&entry.packet, message, length < sizeof entry.packet ? length : sizeof entry.packet);
    return entry;
}

struct fxl_entry fxl_command_entry(enum fxl_entry_kind kind, uint32_t provider, uint64_t time,
                                   uint32_t data32, uint64_t data64) {
    return (struct fxl_entry){(uint16_t)kind, 0, provider, time, {0, 0, data32, data64}};
}

static bool is_first(struct fxl_fifo_fault *fault, enum fxl_fifo_rule rule, size_t offset) {
    if (fault->rule != FIFO_RULE_COUNT) {
        return false;
    }
    fault->rule = rule;
    fault->offset = offset;
    return true;
}

/* Keeps the first fault of an entry. */
#define BLAME(fault, rule, offset, ...)     \
    (void)(is_first(fault, rule, offset) && \
           snprintf((fault)->message, sizeof((fault)->message), __VA_ARGS__))

static void require_zero(struct fxl_fifo_fault *fault, const char *request, const char *field,
                         size_t offset, uint64_t value) {
    if (value != 0) {
        BLAME(fault, FIFO_UNUSED_FIELD, offset, "%s has %s %" PRIu64 ", not 0", request, field,
              value);
    }
}

static void begin_run(struct fxl_fifo_state *state, uint64_t disposition) {
    if (disposition == FXL_CLEAR_ENTIRE || disposition == FXL_CLEAR_NONDURABLE) {
        state->next_count = 0;
        state->save_outstanding = false;
    }
    if (disposition == FXL_CLEAR_ENTIRE) {
        state->durable_end = 0;
    }
}

static void on_started(struct fxl_fifo_state *state, const struct fxl_packet *packet,
                       struct fxl_fifo_fault *fault) {
    require_zero(fault, "STARTED", "data16", AT(packet.data16), packet->data16);
    if (packet->data32 != FXL_FIFO_VERSION) {
        BLAME(fault, FIFO_VERSION, AT(packet.data32), "STARTED has version %" PRIu32 ", not %d",
              packet->data32, FXL_FIFO_VERSION);
    }
    require_zero(fault, "STARTED", "data64", AT(packet.data64), packet->data64);
    if (state->answers % 2 == 0 && state->answers < state->commands) {
        state->answers++;
    } else {
        BLAME(fault, FIFO_UNEXPECTED_STARTED, AT(packet), "STARTED comes %s",
              state->answers % 2 ? "twice in one run" : "without a start");
    }
}

static void on_stopped(struct fxl_fifo_state *state, const struct fxl_packet *packet,
                       struct fxl_fifo_fault *fault) {
    require_zero(fault, "STOPPED", "data16", AT(packet.data16), packet->data16);
    require_zero(fault, "STOPPED", "data32", AT(packet.data32), packet->data32);
    require_zero(fault, "STOPPED", "data64", AT(packet.data64), packet->data64);
    uint64_t answers = (state->answers | 1) + 1;
    if (answers > state->commands) {
        BLAME(fault, FIFO_UNEXPECTED_STOPPED, AT(packet), "STOPPED comes without a stop to answer");
        return;
    }
    if (state->answers % 2 == 0) {
        BLAME(fault, FIFO_UNEXPECTED_STOPPED, AT(packet), "STOPPED comes before STARTED");
    }
    state->answers = answers;
    if (state->answers < state->commands) {
        begin_run(state, state->dispositions & 3);
        state->dispositions >>= 2;
    }
}

static void check_durable_end(struct fxl_fifo_state *state, uint64_t end,
                              struct fxl_fifo_fault *fault) {
    if (end < LEAST_DURABLE_END || end > state->durable_size || end % FXT_WORD_BYTES != 0) {
        BLAME(fault, FIFO_SAVE_DURABLE_END, AT(packet.data64),
              "SAVE_BUFFER has durable end %" PRIu64 ", not a multiple of 8 from 16 to %" PRIu64,
              end, state->durable_size);
        return;
    }
    if (end < state->durable_end) {
        BLAME(fault, FIFO_SAVE_DURABLE_END, AT(packet.data64),
              "SAVE_BUFFER has durable end %" PRIu64 ", after %" PRIu64, end, state->durable_end);
    }
    state->durable_end = end;
}

static void on_save(struct fxl_fifo_state *state, const struct fxl_packet *packet,
                    struct fxl_fifo_fault *fault) {
    require_zero(fault, "SAVE_BUFFER", "data16", AT(packet.data16), packet->data16);
    /* Recording begins before STARTED is sent. */
    bool recording = state->answers % 2 == 1 || state->answers < state->commands;
    if (state->mode != FXL_MODE_STREAMING || !recording) {
        BLAME(fault, FIFO_UNEXPECTED_SAVE, AT(packet), "SAVE_BUFFER comes %s",
              recording ? "in a mode other than streaming" : "while the provider is stopped");
        return;
    }
    if (state->save_outstanding) {
        BLAME(fault, FIFO_SAVE_OUTSTANDING, AT(packet),
              "SAVE_BUFFER comes before the reply to that with count %" PRIu32, state->save.data32);
    }
    if (packet->data32 != state->next_count) {
        BLAME(fault, FIFO_SAVE_COUNT, AT(packet.data32),
              "SAVE_BUFFER has wrap count %" PRIu32 ", not %" PRIu32, packet->data32,
              state->next_count);
    }
    check_durable_end(state, packet->data64, fault);
    state->next_count = packet->data32 + 1;
    state->saves_overlap = state->reply_allowed;
    state->save_outstanding = true;
    state->reply_allowed = true;
    state->save = *packet;
}

static void on_alert(const struct fxl_packet *packet, struct fxl_fifo_fault *fault) {
    const uint8_t *name = (const uint8_t *)packet + sizeof packet->request;
    for (size_t i = 1; i < FXL_MAX_ALERT_BYTES; i++) {
        if (name[i - 1] == 0 && name[i] != 0) {
            BLAME(fault, FIFO_ALERT_PADDING, AT(packet.data16) + i,
                  "ALERT has a byte that is not zero after the end of its name");
        }
    }
}

static void on_saved(struct fxl_fifo_state *state, const struct fxl_packet *packet,
                     struct fxl_fifo_fault *fault) {
    require_zero(fault, "BUFFER_SAVED", "data16", AT(packet.data16), packet->data16);
    bool same_count = packet->data32 == state->save.data32;
    bool matches = same_count && packet->data64 == state->save.data64;
    if (!matches && state->saves_overlap) {
        return; /* it answers an earlier request */
    }
    if (!state->reply_allowed && !state->saves_overlap) {
        BLAME(fault, FIFO_WRONG_REPLY, AT(packet), "BUFFER_SAVED comes with no save outstanding");
    } else if (!matches) {
        BLAME(fault, FIFO_WRONG_REPLY, same_count ? AT(packet.data64) : AT(packet.data32),
              "BUFFER_SAVED has %" PRIu32 " and %" PRIu64 ", but the request had %" PRIu32
              " and %" PRIu64,
              packet->data32, packet->data64, state->save.data32, state->save.data64);
    }
    state->save_outstanding = false;
    state->reply_allowed = false;
}

static void on_packet(struct fxl_fifo_state *state, const struct fxl_entry *entry,
                      struct fxl_fifo_fault *fault) {
    const struct fxl_packet *packet = &entry->packet;
    bool from_provider = entry->kind == FXL_ENTRY_FROM_PROVIDER;
    if (entry->length != sizeof *packet) {
        BLAME(fault, FIFO_PACKET_SIZE, AT(length), "a message has %u bytes, not 16", entry->length);
    }
    if (from_provider && packet->request == FXL_PACKET_STARTED) {
        on_started(state, packet, fault);
    } else if (from_provider && packet->request == FXL_PACKET_SAVE_BUFFER) {
        on_save(state, packet, fault);
    } else if (from_provider && packet->request == FXL_PACKET_STOPPED) {
        on_stopped(state, packet, fault);
    } else if (from_provider && packet->request == FXL_PACKET_ALERT) {
        on_alert(packet, fault);
    } else if (!from_provider && packet->request == FXL_PACKET_BUFFER_SAVED) {
        on_saved(state, packet, fault);
    } else {
        BLAME(fault, FIFO_UNKNOWN_REQUEST, AT(packet), "request 0x%x is none that %s may send",
              packet->request, from_provider ? "a provider" : "the manager");
    }
}

static void on_initialize(struct fxl_fifo_state *state, const struct fxl_packet *values,
                          struct fxl_fifo_fault *fault) {
    uint64_t size = values->data64;
    if (values->data32 > FXL_MODE_STREAMING) {
        BLAME(fault, FIFO_TRANSCRIPT_ENTRY, AT(packet.data32),
              "initialize has mode %" PRIu32 ", not 0, 1 or 2", values->data32);
    }
    if (size == 0 || size > FXL_MAX_BUFFER_BYTES || size % FXL_BUFFER_PAGE_BYTES != 0) {
        BLAME(fault, FIFO_TRANSCRIPT_ENTRY, AT(packet.data64),
              "initialize has size %" PRIu64 ", not a multiple of 4096 up to 4 GiB", size);
        size = FXL_MAX_BUFFER_BYTES;
    }
    if (!state->open) {
        /* The provider chooses the split, but each half is larger than the durable region. */
        uint64_t third = (size - sizeof(struct fxl_buffer_header)) / 3;
        *state = (struct fxl_fifo_state){
            .open = true,
            .mode = values->data32 < FXL_MODE_STREAMING ? values->data32 : FXL_MODE_STREAMING,
            .durable_size = third - third % FXT_WORD_BYTES};
    }
}

static void on_start(struct fxl_fifo_state *state, uint32_t disposition,
                     struct fxl_fifo_fault *fault) {
    if (disposition < FXL_CLEAR_ENTIRE || disposition > FXL_RETAIN) {
        BLAME(fault, FIFO_TRANSCRIPT_ENTRY, AT(packet.data32),
              "start has disposition %" PRIu32 ", not 1, 2 or 3", disposition);
        disposition = FXL_RETAIN;
    }
    if (state->commands % 2 == 1 || state->terminating) {
        return;
    }
    uint64_t runs_before = state->commands / 2 - state->answers / 2;
    if (runs_before == 0) {
        begin_run(state, disposition);
    } else if (runs_before <= MOST_WAITING_STARTS) {
        state->dispositions |= (uint64_t)disposition << 2 * (runs_before - 1);
    }
    state->commands++;
}

static void on_close(struct fxl_fifo_state *state, struct fxl_fifo_fault *fault) {
    if (state->open && (state->answers < state->commands || state->answers % 2 == 1)) {
        BLAME(fault, FIFO_CLOSED_EARLY, AT(kind), "the FIFO closes before %s",
              state->answers % 2 ? "STOPPED" : "STARTED");
    }
    state->open = false;
}

static void require_fifo(struct fxl_fifo_state *state, const char *what,
                         struct fxl_fifo_fault *fault) {
    if (!state->open) {
        BLAME(fault, FIFO_COMMAND_ORDER, AT(kind), "%s comes while the provider is not initialized",
              what);
        on_initialize(state, &(struct fxl_packet){0, 0, FXL_MODE_STREAMING, FXL_MAX_BUFFER_BYTES},
                      fault);
    }
}

bool fxl_fifo_check(struct fxl_fifo_state *state, const struct fxl_entry *entry,
                    struct fxl_fifo_fault *fault) {
    fault->rule = FIFO_RULE_COUNT;
    switch (entry->kind) {
    case FXL_ENTRY_FROM_PROVIDER:
    case FXL_ENTRY_FROM_MANAGER:
        require_fifo(state, "a packet", fault);
        on_packet(state, entry, fault);
        break;
    case FXL_ENTRY_INITIALIZE:
        on_initialize(state, &entry->packet, fault);
        break;
    case FXL_ENTRY_START:
        require_fifo(state, "start", fault);
        on_start(state, entry->packet.data32, fault);
        break;
    case FXL_ENTRY_STOP:
    case FXL_ENTRY_TERMINATE:
        state->terminating |= entry->kind == FXL_ENTRY_TERMINATE;
        state->commands += state->commands % 2;
        break;
    case FXL_ENTRY_CLOSE:
        on_close(state, fault);
        break;
    case FXL_ENTRY_HEADER:
        state->durable_size = entry->packet.data64;
        break;
    default:
        BLAME(fault, FIFO_TRANSCRIPT_ENTRY, AT(kind), "an entry is of kind %u, not 1 to 8",
              entry->kind);
    }
    return fault->rule == FIFO_RULE_COUNT;
}
