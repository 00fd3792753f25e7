/* What must hold from one packet or event of a stream to the next: identity, counters and time. */
#include <inttypes.h>

#include "ctf/stream_parts.h"

static bool has(const struct ctf_packet *packet, enum ctf_role role) {
    return packet && ctf_has_role(&packet->roles, role);
}

/* How far a counter has moved, given that it wraps. `backwards` if by over half of its range. */
static uint64_t growth(const struct ctf_packet *packet, enum ctf_role role, uint64_t from,
                       bool *backwards) {
    uint64_t mask = UINT64_MAX >> (64 - packet->roles.of[role].bits);
    uint64_t difference = (packet->roles.of[role].value - from) & mask;
    *backwards = difference > mask / 2;
    return difference;
}

static bool is_same_stream(struct ctf_stream *stream, const struct ctf_packet *before) {
    const struct ctf_packet *packet = stream->packet;
    if (packet->class != before->class) {
        CTF_REPORT_ROLE(stream, STREAM_ID, STREAM_CLASS,
                        "this packet is of stream class %" PRIu64
                        ", and the one before of %" PRIu64,
                        packet->class->id, before->class->id);
        return false;
    }
    uint64_t instance = packet->roles.of[CTF_ROLE_STREAM_INSTANCE].value;
    uint64_t earlier = before->roles.of[CTF_ROLE_STREAM_INSTANCE].value;
    if (has(packet, CTF_ROLE_STREAM_INSTANCE) && instance != earlier) {
        CTF_REPORT_ROLE(stream, STREAM_ID, STREAM_INSTANCE,
                        "this packet is of stream instance %" PRIu64
                        ", and the one before of %" PRIu64,
                        instance, earlier);
        return false;
    }
    return true;
}

static void check_number(struct ctf_stream *stream, const struct ctf_packet *before) {
    const struct ctf_packet *packet = stream->packet;
    if (!has(before, CTF_ROLE_PACKET_NUMBER) || stream->follows_damage) {
        return;
    }
    uint64_t number = packet->roles.of[CTF_ROLE_PACKET_NUMBER].value;
    uint64_t earlier = before->roles.of[CTF_ROLE_PACKET_NUMBER].value;
    bool backwards = false;
    uint64_t lost = growth(packet, CTF_ROLE_PACKET_NUMBER, earlier + 1, &backwards);
    if (backwards) {
        CTF_REPORT_ROLE(stream, LOST_PACKETS, PACKET_NUMBER,
                        "packet number %" PRIu64 " follows number %" PRIu64, number, earlier);
    } else if (lost > 0) {
        CTF_REPORT_ROLE(stream, LOST_PACKETS, PACKET_NUMBER,
                        "%" PRIu64 " packet%s missing between numbers %" PRIu64 " and %" PRIu64,
                        lost, lost == 1 ? " is" : "s are", earlier, number);
        stream->lost_packets += lost;
    }
}

static void check_discarded(struct ctf_stream *stream, const struct ctf_packet *before) {
    const struct ctf_packet *packet = stream->packet;
    /* A stream that is joined late has counted losses from before its first packet. */
    bool joined_late = !before && has(packet, CTF_ROLE_PACKET_NUMBER) &&
                       packet->roles.of[CTF_ROLE_PACKET_NUMBER].value != 0;
    if (!has(packet, CTF_ROLE_DISCARDED) || joined_late) {
        return;
    }
    uint64_t earlier = before ? before->roles.of[CTF_ROLE_DISCARDED].value : 0;
    bool backwards = false;
    uint64_t count = growth(packet, CTF_ROLE_DISCARDED, earlier, &backwards);
    if (backwards && packet->roles.of[CTF_ROLE_DISCARDED].bits == 64) {
        CTF_REPORT_ROLE(stream, DISCARDED_EVENTS, DISCARDED,
                        "the count of discarded events goes from %" PRIu64 " to %" PRIu64, earlier,
                        packet->roles.of[CTF_ROLE_DISCARDED].value);
    } else if (count > 0) {
        CTF_REPORT_ROLE(stream, DISCARDED_EVENTS, DISCARDED,
                        "the tracer discarded %" PRIu64 " event%s by the end of this packet", count,
                        count == 1 ? "" : "s");
        stream->discarded += count;
    }
}

/* An end time of few bits may have wrapped any number of times, so it is no bound. */
static void check_bounds(struct ctf_stream *stream, const struct ctf_packet *before) {
    struct ctf_packet *packet = stream->packet;
    const struct ctf_roles *roles = &packet->roles;
    uint64_t *clock = &stream->walk.cursor.clock;
    if (has(packet, CTF_ROLE_BEGIN_TIME)) {
        packet->begin = ctf_advance_clock(*clock, roles->of[CTF_ROLE_BEGIN_TIME].value,
                                          roles->of[CTF_ROLE_BEGIN_TIME].bits);
        *clock = packet->begin;
    }
    if (has(packet, CTF_ROLE_END_TIME) && roles->of[CTF_ROLE_END_TIME].bits == 64) {
        packet->end = roles->of[CTF_ROLE_END_TIME].value;
    }
    if (packet->end == 0 && packet->begin > 0 && stream->decoder->quirks.end_is_zero) {
        CTF_REPORT_ROLE(stream, PRODUCER_FAULT, END_TIME,
                        "the packet ends at time 0, as those do that lttng-crash recovers");
        packet->end = UINT64_MAX;
        return;
    }
    if (packet->end < packet->begin) {
        CTF_REPORT_ROLE(stream, PACKET_TIME, END_TIME,
                        "the packet ends at %" PRIu64 ", before it begins at %" PRIu64, packet->end,
                        packet->begin);
    } else if (before && !before->has_time_fault && packet->begin < before->begin) {
        CTF_REPORT_ROLE(stream, PACKET_TIME, BEGIN_TIME,
                        "the packet begins at %" PRIu64 ", and the one before it at %" PRIu64,
                        packet->begin, before->begin);
    } else if (before && !before->has_time_fault && before->end != UINT64_MAX &&
               packet->end < before->end) {
        CTF_REPORT_ROLE(stream, PACKET_TIME, END_TIME,
                        "the packet ends at %" PRIu64 ", and the one before it at %" PRIu64,
                        packet->end, before->end);
    } else {
        return;
    }
    packet->has_time_fault = true;
}

void ctf_check_continuity(struct ctf_stream *stream, const struct ctf_packet *before) {
    if (before && !is_same_stream(stream, before)) {
        before = NULL;
    }
    if (!before || before->has_time_fault) {
        stream->earliest = 0;
    }
    check_number(stream, before);
    check_discarded(stream, before);
    check_bounds(stream, before);
}

static const char *known_fault(const struct ctf_stream *stream, uint64_t time) {
    const struct ctf_quirks *quirks = &stream->decoder->quirks;
    if (time < stream->earliest) {
        return NULL;
    }
    if (time > stream->packet->end && quirks->events_after_end) {
        return "this release of LTTng";
    }
    return time < stream->packet->begin && quirks->events_before_begin ? "this release of barectf"
                                                                       : NULL;
}

/* Whether the packet's content has these bits, and their whole bytes are zero. */
static bool has_zeros(struct ctf_stream *stream, uint64_t from, uint64_t to) {
    const struct ctf_packet *packet = stream->packet;
    return to <= packet->content_bits &&
           ctf_window_is_zero(&stream->window, packet->offset + (from + 7) / 8,
                              packet->offset + to / 8);
}

/* The event that was just read lies in a zeroed block, or has the start of one in its header. */
static bool is_zeroed(struct ctf_stream *stream, const struct ctf_event *event, bool is_forgiven) {
    const uint64_t least_bits = 64;
    const uint64_t block_bits = 512;
    uint64_t end = stream->walk.cursor.at;
    return has_zeros(stream, event->at,
                     end - event->at < least_bits ? event->at + least_bits : end) ||
           (!is_forgiven && has_zeros(stream, end, end + block_bits));
}

/* A packet gets one warning and one error on time, and one more if zeros end it. */
bool ctf_check_event_time(struct ctf_stream *stream, const struct ctf_event *event) {
    struct ctf_packet *packet = stream->packet;
    struct ctf_report *report = stream->decoder->report;
    bool is_outside = event->time < packet->begin || event->time > packet->end;
    if (!is_outside && event->time >= stream->earliest) {
        return true;
    }
    const char *culprit = known_fault(stream, event->time);
    if (packet->has_hole && !culprit && !packet->has_time_fault) {
        return false;
    }
    struct ctf_place place = ctf_place_in(stream, packet, event->at, event->at);
    if (ctf_is_sized(packet) && is_zeroed(stream, event, culprit != NULL)) {
        ctf_report(report, CTF_RULE_EVENT_TIME, place,
                   "here the packet holds zeros, which give no time that it covers; "
                   "its rest is skipped");
        packet->has_time_fault = true;
        stream->follows_damage = true;
        return false;
    }
    if (packet->has_time_fault || (culprit && packet->has_known_fault)) {
        return true;
    }
    packet->has_known_fault |= culprit != NULL;
    packet->has_time_fault = culprit == NULL;
    const char *bound = "before the previous one's";
    uint64_t other = stream->earliest;
    if (event->time >= stream->earliest) {
        bound = event->time > packet->end ? "after its packet's end" : "before its packet's begin";
        other = event->time > packet->end ? packet->end : packet->begin;
    }
    ctf_report(report, culprit ? CTF_RULE_PRODUCER_FAULT : CTF_RULE_EVENT_TIME, place,
               "the event %s has the time %" PRIu64 ", %s, %" PRIu64 "%s%s",
               ctf_quote(report, event->class->name), event->time, bound, other,
               culprit ? ": a known fault of " : "", culprit ? culprit : "");
    return true;
}
