#include "ctf/salvage/widths.h"

#include <inttypes.h>

#include "core/array.h"
#include "core/bytes.h"
#include "ctf/bounds.h"
#include "ctf/salvage/evidence.h"
#include "ctf/stream_parts.h"

enum {
    MOST_HEADER_FIELDS = 8,
    LONGEST_BANNER = 256,
    SEARCHED_BYTES = 8192,
    TELLING_EVENTS = 24,
    TELLING_WHOLE_STREAM = 3,
    TELLING_POINTS = 32 * CTF_BIT
};

/* Whether too many events to be chance follow each other from here, or all up to the end. */
static bool starts_run(struct ctf_probe *probe, uint64_t at, bool may_be_short) {
    static const struct ctf_habits no_habits;
    struct ctf_candidate event = {.end = at};
    unsigned count = 0;
    int32_t points = 0;
    for (uint64_t clock = 0; count < TELLING_EVENTS && event.end < probe->limit; count++) {
        event.at = event.end;
        ctf_examine(probe, &no_habits, &event);
        uint64_t time = ctf_time_of(&event, clock);
        bool goes_back = event.stamp_bits && (time - clock) >> (event.stamp_bits - 1);
        if (event.shape != SHAPE_WHOLE || event.is_filler || (count > 0 && goes_back)) {
            return false;
        }
        /* With a short enough header, any zeros in a payload would be a run. */
        if (!fxl_is_zeros(ctf_byte_at(&probe->view, event.at),
                          (size_t)(event.end - event.at) / 8)) {
            points += event.points + (count > 0 ? ctf_time_points(&no_habits, &event, clock) : 0);
        }
        clock = time;
    }
    return count >= (may_be_short ? TELLING_WHOLE_STREAM : TELLING_EVENTS) &&
           points >= TELLING_POINTS;
}

static bool has_run(struct ctf_probe *probe, uint64_t from, uint64_t bytes) {
    for (uint64_t at = from; at < from + 8 * bytes && at < probe->limit; at += 8) {
        if (starts_run(probe, at, at == from)) {
            return true;
        }
    }
    return false;
}

/* The probe is left at `from`. Also true if the job was given up. */
static bool has_declared_run(struct ctf_probe *probe, struct ctf_stream *stream, uint64_t from) {
    return !ctf_probe_aim(probe, stream, from, from + UINT64_C(8) * SEARCHED_BYTES) ||
           has_run(probe, from, SEARCHED_BYTES);
}

bool ctf_report_other_widths(struct ctf_stream *stream, uint64_t fault_at) {
    static const uint8_t widths[][2] = {{64, 8},  {64, 16}, {64, 32}, {32, 8}, {32, 16},
                                        {32, 32}, {16, 8},  {16, 16}, {0, 8},  {0, 16}};
    const struct ctf_packet *packet = stream->packet;
    const struct ctf_field *declared = packet->class->event_header;
    const struct ctf_field *time = ctf_field_with_role(declared, CTF_ROLE_TIME);
    const struct ctf_field *id = ctf_field_with_role(declared, CTF_ROLE_EVENT_CLASS);
    struct ctf_probe probe = {.steps = CTF_MAX_SALVAGED_BYTES};
    uint64_t start = packet->events_at;
    if (!time || !id || time->kind != CTF_INTEGER || id->kind != CTF_INTEGER ||
        declared->span > MOST_HEADER_FIELDS ||
        has_declared_run(&probe, stream, start + (packet->content_bits - start) / 16 * 8) ||
        has_declared_run(&probe, stream, start)) {
        return false;
    }
    struct ctf_field header[MOST_HEADER_FIELDS];
    memcpy(header, declared, declared->span * sizeof *header);
    probe.header = header;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        header[time - declared].bits = widths[i][0];
        header[id - declared].bits = widths[i][1];
        if (!has_run(&probe, start, LONGEST_BANNER)) {
            continue;
        }
        struct fxl_text hint = {0};
        struct fxl_text outcome = {0};
        fxl_text_add(&hint,
                     "the stream's event header has other widths: its timestamp has %u bits and "
                     "its id %u, where the metadata says %" PRIu32 " and %" PRIu32
                     ". Use the metadata of the tracer's own release.",
                     widths[i][0], widths[i][1], time->bits, id->bits);
        ctf_drop_bytes(stream, (packet->content_bits - start) / 8, &outcome);
        ctf_report_with_hint(stream->decoder->report, CTF_RULE_LOST_FRAMING,
                             ctf_place_in(stream, packet, start, fault_at), hint.data,
                             "the events are not laid out as the metadata says%s", outcome.data);
        return true;
    }
    return false;
}
