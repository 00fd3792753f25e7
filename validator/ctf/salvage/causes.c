#include "ctf/salvage/causes.h"

#include <inttypes.h>

#include "core/bytes.h"
#include "core/numbers.h"
#include "ctf/salvage/evidence.h"
#include "ctf/stream_parts.h"

enum {
    SEEN_BYTES = 1024, /* of a gap */
    SHORTEST_LINE = 6,
    LONG_TEXT = 80
};

/* The longest text in the bytes, if it is no string of a torn event: it is all there is, a line, or
 * long. */
static struct fxt_bytes stray_text(const uint8_t *bytes, size_t length) {
    struct fxt_bytes best = {bytes, 0};
    for (size_t start = 0, end = 0; start < length; start = ++end) {
        while (end < length && ctf_is_text(bytes[end])) {
            end++;
        }
        best = end - start > best.length ? (struct fxt_bytes){bytes + start, end - start} : best;
    }
    bool has_line = memchr(best.data, '\n', best.length) != NULL;
    bool is_stray = best.length == length ? length >= SHORTEST_LINE || has_line
                                          : best.length >= (has_line ? SHORTEST_LINE : LONG_TEXT);
    best.length = is_stray ? best.length : 0;
    return best;
}

void ctf_mention_text(const struct ctf_stream *stream, uint64_t offset, uint64_t length,
                      struct fxl_text *message) {
    uint8_t bytes[LONG_TEXT];
    size_t seen = (size_t)fxl_min(length, sizeof bytes);
    if (ctf_window_peek(&stream->window, offset, bytes, seen)) {
        struct fxt_bytes text = stray_text(bytes, seen);
        if (text.length > 0 && text.data == bytes) {
            fxl_text_add(message, "; text is here: ");
            fxl_text_quote(message, (const char *)bytes, text.length);
        }
    }
}

/* A line that lies within the event before has pushed as many of its bytes into the gap. Moves
 * `place` back to the bytes that it reads. */
static struct fxt_bytes line_before(const struct ctf_stream *stream, struct ctf_place *place,
                                    uint64_t gap, uint8_t *bytes) {
    size_t before = (size_t)fxl_min(place->offset, LONG_TEXT);
    size_t length = before + (size_t)fxl_min(gap, LONG_TEXT);
    struct fxt_bytes text = {bytes, 0};
    if (gap >= SHORTEST_LINE &&
        ctf_window_peek(&stream->window, place->offset - before, bytes, length)) {
        text = stray_text(bytes, length);
    }
    text.length = text.length >= gap && text.length <= 2 * gap ? text.length : 0;
    place->offset -= text.length > 0 ? before : 0;
    return text;
}

/* Whether the next `length` bytes hold a whole header with a time and an undeclared id. Text after
 * that is the event's own. */
static bool starts_with_header(struct ctf_stream *stream, size_t length) {
    struct ctf_mark mark = ctf_mark_of(stream);
    struct ctf_event event;
    bool has_header = stream->salvage.stamp_mask && !ctf_read_event(stream, &event) &&
                      !event.class && (stream->walk.cursor.at - mark.at) / 8 <= length;
    ctf_go_to(stream, mark);
    return has_header;
}

static void report_text(struct ctf_stream *stream, struct ctf_place place, struct fxt_bytes text,
                        const char *where, const char *outcome) {
    struct fxl_text quoted = {0};
    fxl_text_quote(&quoted, (const char *)text.data, text.length);
    ctf_report_with_hint(stream->decoder->report, CTF_RULE_STRAY_TEXT, place,
                         "the console and the tracer may share a port", "text %s the events: %s%s",
                         where, quoted.data, outcome);
}

static void report_bytes(struct ctf_stream *stream, struct ctf_place place, bool are_zeros,
                         bool is_first, const char *outcome) {
    const char *what = "the events break off: bytes are missing, changed or added";
    const char *hint = "the link may have lost bytes, or the event before may not be as the "
                       "metadata declares it";
    if (are_zeros) {
        what = "zeros are here in place of events";
        hint = "a part of the buffer or the file may never have been written";
    } else if (is_first) {
        what = "the stream does not start with an event";
        hint = "the capture may have begun in the middle of one";
    }
    ctf_report_with_hint(stream->decoder->report, CTF_RULE_LOST_FRAMING, place, hint, "%s%s", what,
                         outcome);
}

bool ctf_report_gap(struct ctf_stream *stream, const struct ctf_turn *turn) {
    const struct ctf_packet *packet = stream->packet;
    struct ctf_place place = ctf_place_in(stream, packet, turn->from, turn->from);
    uint64_t length = turn->to > turn->from ? (turn->to + 7) / 8 - turn->from / 8 : 0;
    uint8_t bytes[SEEN_BYTES];
    size_t seen = (size_t)fxl_min(length, sizeof bytes);
    if (!ctf_window_peek(&stream->window, place.offset, bytes, seen)) {
        return true;
    }
    struct fxt_bytes text = stray_text(bytes, ctf_is_sized(packet) ? 0 : seen);
    if (turn->is_last && turn->blames_event && text.length < seen) {
        return false;
    }
    if (turn->is_last && (length == 0 || (!ctf_is_sized(packet) &&
                                          ctf_ends_in_zeros(stream, place.offset, "event")))) {
        return length > 0;
    }
    struct fxl_text outcome = {0};
    ctf_drop_bytes(stream, length, &outcome);
    if (!turn->is_last) {
        fxl_text_add(&outcome, ", and events go on at byte %" PRIu64,
                     packet->offset + turn->to / 8);
    }
    bool is_first = turn->from == packet->events_at && stream->event_count == 0;
    bool are_zeros = seen > 0 && fxl_is_zeros(bytes, seen);
    if (turn->blames_event &&
        starts_with_header(stream, text.length > 0 ? (size_t)(text.data - bytes) : SIZE_MAX)) {
        text.length = 0;
    } else if (text.length == 0 && !ctf_is_sized(packet) && !turn->is_last) {
        text = line_before(stream, &place, length, bytes);
    }
    if (text.length > 0) {
        static const char *const places[2][2] = {{"interrupts", "follows"},
                                                 {"precedes", "is in place of"}};
        place.offset += (uint64_t)(text.data - bytes);
        place.record = fxl_min(place.record, place.offset);
        report_text(stream, place, text, places[is_first][turn->is_last], outcome.data);
    } else if (!turn->blames_event || are_zeros || !ctf_report_next_event(stream, outcome.data)) {
        report_bytes(stream, place, are_zeros, is_first, outcome.data);
    }
    return true;
}

void ctf_report_restart(struct ctf_stream *stream) {
    struct ctf_mark mark = ctf_mark_of(stream);
    struct ctf_event event;
    ctf_read_event(stream, &event);
    ctf_go_to(stream, mark);
    ctf_report_with_hint(stream->decoder->report, CTF_RULE_EVENT_TIME,
                         ctf_place_in(stream, stream->packet, mark.at, mark.at),
                         "the counter restarted: the device was reset, or its counter has fewer "
                         "bits than the timestamp. A conversion lets the time run on.",
                         "the time falls from %" PRIu64 " to %" PRIu64 ", and goes on from there",
                         mark.earliest, event.time);
}
