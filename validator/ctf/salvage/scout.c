/* Reads ahead of the reader in a stream without packet sizes. A fault there may show only some
 * events after the damage, so a batch of events is held back until the next has been read too. */
#include "core/numbers.h"
#include "ctf/salvage/causes.h"
#include "ctf/salvage/evidence.h"
#include "ctf/salvage/judge.h"
#include "ctf/salvage/widths.h"
#include "ctf/stream_parts.h"

enum {
    SMALL_BATCH = 32,
    LARGE_BATCH = 1024,
    /* A look without a fault may be in vain, and a valid stream must not pay for many. */
    ALLOWANCE = 512,
    BYTES_FOR_MORE = 256 << 10, /* of it, by one */
    COST_OF_GLANCE = 1,
    COST_OF_INQUIRY = 128,
    SHORT_DETOUR = 6, /* events */
    LONGEST_DETOUR = 24,
    ZERO_BYTES = 16,
    BANNER_BYTES = 12,
    SUSPECTS = 2 /* of the events before a fault, those that may be too large to be true */
};

void ctf_salvage_enter(struct ctf_stream *stream) {
    struct ctf_salvage *salvage = &stream->salvage;
    const struct ctf_stream_class *class = stream->packet->class;
    salvage->stop = UINT64_MAX;
    salvage->has_given_up = false;
    salvage->is_searched = false;
    salvage->turn_count = 0;
    salvage->turns_taken = 0;
    if (ctf_is_sized(stream->packet) || class->event_count == 0) {
        return;
    }
    const struct ctf_field *time = ctf_field_with_role(class->event_header, CTF_ROLE_TIME);
    time = time && time->kind == CTF_INTEGER ? time : NULL;
    bool tells = time && time->bits >= CTF_SHORTEST_TELLING_CLOCK && time->bits < 64;
    salvage->clock_range = tells ? UINT64_C(1) << time->bits : 0;
    salvage->stamp_mask = time ? UINT64_MAX >> (64 - time->bits) : 0;
    salvage->stop = 0;
    salvage->held.count = 0;
    salvage->batch_size = SMALL_BATCH;
    salvage->careful_until = 0;
    salvage->scout_steps = stream->walk.steps;
}

void ctf_salvage_free(struct ctf_stream *stream) {
    struct ctf_salvage *salvage = &stream->salvage;
    struct fxl_budget *budget = &stream->decoder->report->budget;
    fxl_release(budget, salvage->turns, salvage->turn_capacity * sizeof *salvage->turns);
    ctf_judge_free(salvage->judge, budget);
    *salvage = (struct ctf_salvage){0};
}

/* One event, by the reference decoder, with no report. */
static bool peek(struct ctf_stream *stream, struct ctf_batch *batch) {
    const struct ctf_packet *packet = stream->packet;
    struct ctf_mark before = ctf_mark_of(stream);
    struct ctf_event event;
    enum ctf_walk_fault fault = ctf_read_event(stream, &event);
    if (fault || !event.class || stream->walk.cursor.at == before.at) {
        bool fills_last_byte = packet->content_bits - before.at < 8;
        batch->next = fault == CTF_WALK_SHORT ? BATCH_CUT : BATCH_FAULTY;
        batch->next = fills_last_byte ? BATCH_SOUND : batch->next;
        ctf_go_to(stream, before);
        return false;
    }
    batch->steps_back |= event.time < before.earliest;
    batch->falls |= event.time < before.earliest / 2;
    batch->has_findings |= batch->steps_back || stream->walk.bad_text ||
                           event.time < packet->begin || event.time > packet->end;
    stream->earliest = event.time;
    return true;
}

/* Reads up to `size` events, and leaves the stream after them. */
static struct ctf_batch scout(struct ctf_stream *stream, struct ctf_mark from, uint64_t size) {
    struct ctf_batch batch = {0};
    uint64_t steps = stream->walk.steps;
    stream->walk.steps = stream->salvage.scout_steps;
    ctf_go_to(stream, from);
    while (batch.count < size && stream->walk.cursor.at < stream->packet->content_bits) {
        uint64_t count = ctf_accept_events(stream, size - batch.count, UINT64_MAX);
        if (count == 0 && !peek(stream, &batch)) {
            break;
        }
        batch.count += count ? count : 1;
    }
    batch.end = ctf_mark_of(stream);
    stream->salvage.scout_steps = stream->walk.steps;
    stream->walk.steps = steps;
    return batch;
}

static bool may_inquire(const struct ctf_salvage *salvage, uint64_t at) {
    return salvage->spent < ALLOWANCE + at / 8 / BYTES_FOR_MORE;
}

static bool ends_in_zeros(struct ctf_stream *stream, struct ctf_mark end) {
    const struct ctf_packet *packet = stream->packet;
    uint64_t offset = packet->offset + end.at / 8;
    return stream->salvage.stamp_mask && (end.clock & stream->salvage.stamp_mask) == 0 &&
           end.at - packet->events_at >= UINT64_C(8) * ZERO_BYTES && offset >= ZERO_BYTES &&
           ctf_window_is_zero(&stream->window, offset - ZERO_BYTES, offset);
}

/* Where most ids are declared, a banner can read as events. */
static bool starts_with_text(struct ctf_stream *stream, struct ctf_mark reader) {
    const struct ctf_packet *packet = stream->packet;
    uint8_t bytes[BANNER_BYTES];
    uint64_t offset = packet->offset + reader.at / 8;
    if (reader.at != packet->events_at || !stream->salvage.stamp_mask ||
        packet->content_bits - reader.at < 8 * sizeof bytes ||
        !ctf_window_peek(&stream->window, offset, bytes, sizeof bytes)) {
        return false;
    }
    size_t text = 0;
    while (text < BANNER_BYTES && ctf_is_text(bytes[text])) {
        text++;
    }
    return text == BANNER_BYTES;
}

/* Whether some events take the clock once round or more: very few, or by way of zeros, or to just
 * after where it was. */
static bool has_detour(struct ctf_stream *stream, struct ctf_mark from, uint64_t count) {
    uint64_t range = stream->salvage.clock_range;
    uint64_t little = range >> (range >> 24 ? 8 : 3);
    uint64_t times[2 * SMALL_BATCH + 1] = {from.clock};
    stream->salvage.spent += COST_OF_GLANCE;
    for (size_t last = 1; last <= count; last++) {
        from = scout(stream, from, 1).end;
        times[last] = from.clock;
        if (from.clock > 0 && ((from.clock | times[last - 1]) & (range - 1)) == 0) {
            return true;
        }
        for (size_t i = last > LONGEST_DETOUR ? last - LONGEST_DETOUR : 0;
             i < last && from.clock - times[i] >= range; i++) {
            if (((from.clock - times[i]) & (range - 1)) < little ||
                (last - i <= SHORT_DETOUR && stream->salvage.spent < ALLOWANCE / 2)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_large(const struct ctf_salvage *salvage) {
    return salvage->batch_size > SMALL_BATCH || salvage->held.count > SMALL_BATCH;
}

/* Events can be misread without a fault. Their times then go back, or once round a short clock, or
 * they are all zeros. */
static bool needs_inquiry(struct ctf_stream *stream, struct ctf_mark reader,
                          const struct ctf_batch *next) {
    const struct ctf_salvage *salvage = &stream->salvage;
    if (next->next != BATCH_SOUND || next->falls) {
        return true;
    }
    bool goes_round =
        salvage->clock_range && next->end.clock - reader.clock >= salvage->clock_range;
    return may_inquire(salvage, reader.at) &&
           (next->steps_back || starts_with_text(stream, reader) ||
            ends_in_zeros(stream, next->end) ||
            (goes_round &&
             (is_large(salvage) || has_detour(stream, reader, salvage->held.count + next->count))));
}

/* Lets the reader pass the events that are too far before the trouble to be judged with it. */
static uint64_t pass_distant_events(struct ctf_stream *stream, struct ctf_mark from,
                                    const struct ctf_batch *next) {
    uint64_t left = stream->salvage.held.count + next->count;
    uint64_t suspects = next->next == BATCH_FAULTY ? SUSPECTS : 0;
    for (; left > suspects && next->end.at - from.at > UINT64_C(8) * CTF_JUDGED_BYTES; left--) {
        from = scout(stream, from, 1).end;
    }
    return from.at;
}

static void inquire(struct ctf_stream *stream, struct ctf_mark reader,
                    const struct ctf_batch *next) {
    struct ctf_salvage *salvage = &stream->salvage;
    uint64_t events = salvage->held.count + next->count;
    salvage->stop = pass_distant_events(stream, reader, next);
    salvage->held.count = 0;
    ctf_go_to(stream, reader);
    if (salvage->stop > reader.at) {
        return;
    }
    bool has_fault = next->next != BATCH_SOUND;
    /* A false size may have led the scout far, and may do so again after each gap. */
    salvage->scout_steps -= fxl_min(salvage->scout_steps, (next->end.at - reader.at) / 8);
    if (has_fault && (next->next == BATCH_FAULTY || events <= SUSPECTS) &&
        reader.at == stream->packet->events_at && ctf_report_other_widths(stream, next->end.at)) {
        salvage->has_given_up = true;
        return;
    }
    ctf_judge(stream, (struct ctf_trouble){next->end.at, events, has_fault});
    if (salvage->turn_count == 0 && !has_fault) {
        salvage->spent += COST_OF_INQUIRY;
        salvage->judged_to = salvage->judged_to > next->end.at ? salvage->judged_to : next->end.at;
    }
    salvage->stop = salvage->turn_count > 0 ? salvage->turns[0].from : salvage->judged_to;
}

/* Large batches cost less, but must take too little time to look like a turn of the clock. */
static void resize_batch(struct ctf_salvage *salvage, struct ctf_mark reader, struct ctf_mark end) {
    bool is_slow = salvage->clock_range && end.clock - reader.clock > salvage->clock_range / 4 &&
                   may_inquire(salvage, reader.at);
    if (is_slow && salvage->batch_size > SMALL_BATCH) {
        salvage->batch_size /= 2;
    } else if (!is_slow && salvage->batch_size < LARGE_BATCH && end.at > salvage->careful_until) {
        salvage->batch_size *= 2;
    }
}

static void look_ahead(struct ctf_stream *stream, bool only_counts) {
    struct ctf_salvage *salvage = &stream->salvage;
    struct ctf_batch *held = &salvage->held;
    struct ctf_mark reader = ctf_mark_of(stream);
    if (held->count == 0) {
        *held = (struct ctf_batch){.end = reader};
    }
    struct ctf_batch next = scout(stream, held->end, salvage->batch_size);
    if (!needs_inquiry(stream, reader, &next)) {
        bool passes = only_counts && !held->has_findings;
        ctf_go_to(stream, passes ? held->end : reader);
        stream->event_count += passes ? held->count : 0;
        salvage->stop = held->count + next.count > 0 ? held->end.at : UINT64_MAX;
        resize_batch(salvage, reader, next.end);
        *held = next;
    } else if (is_large(salvage)) {
        ctf_go_to(stream, reader);
        salvage->batch_size = SMALL_BATCH;
        salvage->careful_until = next.end.at;
        held->count = 0;
    } else {
        inquire(stream, reader, &next);
    }
}

/* An event can start inside a byte whose first part was dropped. */
static bool starts_big_endian(const struct ctf_field *header) {
    for (uint32_t i = 0; header && i < header->span; i++) {
        if (header[i].kind <= CTF_FLOAT) {
            return header[i].big_endian;
        }
    }
    return false;
}

static bool take_turn(struct ctf_stream *stream) {
    struct ctf_salvage *salvage = &stream->salvage;
    struct ctf_packet *packet = stream->packet;
    const struct ctf_turn *turn = &salvage->turns[salvage->turns_taken++];
    if (turn->is_last) {
        salvage->stop = UINT64_MAX;
        salvage->has_given_up = true;
        return !ctf_report_gap(stream, turn);
    }
    if (turn->to != turn->from || turn->shift) {
        ctf_report_gap(stream, turn);
        uint64_t shift = (uint64_t)(int64_t)turn->shift;
        packet->offset -= shift;
        packet->content_bits += 8 * shift;
        packet->has_time_fault = false;
        stream->walk.cursor.at = turn->to + 8 * shift;
        stream->walk.big_endian = starts_big_endian(packet->class->event_header);
        stream->stretches++;
    }
    if (turn->restarts) {
        ctf_report_restart(stream);
        stream->time_before_restart += stream->earliest;
        stream->earliest = 0;
    }
    salvage->stop = salvage->turns_taken < salvage->turn_count ? turn[1].from : salvage->judged_to;
    return true;
}

bool ctf_salvage_go_on(struct ctf_stream *stream, bool only_counts) {
    struct ctf_salvage *salvage = &stream->salvage;
    if (salvage->turns_taken < salvage->turn_count) {
        return take_turn(stream);
    }
    if (ctf_is_sized(stream->packet)) {
        salvage->stop = UINT64_MAX;
        return true;
    }
    look_ahead(stream, only_counts);
    return !salvage->has_given_up;
}

bool ctf_salvage_packet(struct ctf_stream *stream, struct ctf_mark mark) {
    struct ctf_salvage *salvage = &stream->salvage;
    const struct ctf_packet *packet = stream->packet;
    if (salvage->has_given_up || salvage->stop != UINT64_MAX || packet->has_hole) {
        return false;
    }
    if (!salvage->is_searched) {
        /* A packet within this one is a surer place to go on. */
        uint64_t end = packet->offset + packet->content_bits / 8;
        uint64_t steps = stream->walk.steps;
        salvage->is_searched = true;
        salvage->has_given_up = ctf_find_packet(stream, packet->offset + mark.at / 8, end) < end ||
                                stream->walk.steps != steps;
    }
    ctf_go_to(stream, mark);
    if (!salvage->has_given_up) {
        ctf_judge(stream, (struct ctf_trouble){.at = mark.at, .is_fault = true});
        salvage->stop = mark.at;
    }
    return true;
}
