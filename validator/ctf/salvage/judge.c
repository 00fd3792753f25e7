/* How the events of a damaged stream are found.
 *
 * scout.c asks when an event has a fault, or the times of some are suspect. Then:
 *
 * 1. An event is read at every place, from some events before the trouble to some after it.
 *    evidence.c gives each points: for a declared id, a time that follows the one before, and
 *    values like those that the stream has had.
 * 2. The events as they are written are trusted, but for the last before a fault (trust.c). A
 * trusted event has no fewer points than other data. It yields only where the stream's times fit,
 * to a short run with better times that leads back to the stream.
 * 3. Of the readings that are left, the one with the most points is taken (paths.c). Each gap costs
 *    more points than chance gives.
 * 4. The stream's habits are learned from that reading, and the steps so far are done once more.
 * 5. An event at the edge of a gap is dropped if it may be torn: the next one starts inside it, its
 *    time is not between those of its neighbours, a value is unlike all before, or text runs out
 *    of it.
 *
 * A gap that is open at the end of the range is followed into the next. causes.c names a gap only
 * after this, and no name changes what is kept. */
#include "ctf/salvage/judge.h"

#include "core/numbers.h"
#include "ctf/bounds.h"
#include "ctf/salvage/paths.h"
#include "ctf/stream_parts.h"

enum {
    LEAST_AHEAD = 1024, /* bytes */
    SUSPECTS = 8,       /* events before the trouble: at first nothing is learned from them */
    EDGE_EVENTS = 2,    /* on each side of a gap: nothing is learned from them */
    WITNESSES = 8       /* on each side of a restart */
};

struct ctf_judge {
    struct ctf_grid grid;
    struct ctf_probe probe;
    struct ctf_paths paths;
    struct ctf_habits known; /* from the events that earlier inquiries have kept */
    struct ctf_habits habits;
};

void ctf_judge_free(struct ctf_judge *judge, struct fxl_budget *budget) {
    if (judge) {
        ctf_paths_free(&judge->paths, budget);
        fxl_release(budget, judge, sizeof *judge);
    }
}

static void learn_as_written(struct ctf_judge *judge, const struct ctf_range_to_read *range,
                             uint64_t events) {
    struct ctf_candidate event = {.end = range->from};
    for (uint64_t clock = range->clock; events > SUSPECTS; events--) {
        event.at = event.end;
        ctf_examine(&judge->probe, &judge->habits, &event);
        if (event.shape != SHAPE_WHOLE) {
            break;
        }
        ctf_learn(&judge->probe, &judge->habits, &event, clock);
        clock = ctf_time_of(&event, clock);
    }
}

/* An undeclared event tears none beside it, so its gap does not count. */
static bool is_near_gap(const struct ctf_paths *paths, size_t index) {
    const struct ctf_link *links = paths->links;
    for (size_t i = index + 1 - EDGE_EVENTS; i <= index + EDGE_EVENTS; i++) {
        if (i >= paths->link_count
                ? paths->ends_in_gap
                : links[i].follows_gap && !(i > 0 && links[i - 1].precedes_event)) {
            return true;
        }
    }
    return false;
}

/* The links from `first` to `end` must lie in the probe's view. */
static void learn_links(struct ctf_judge *judge, struct ctf_habits *habits, size_t first,
                        size_t end) {
    const struct ctf_link *links = judge->paths.links;
    for (size_t i = first + 1; i < end; i++) {
        if (!is_near_gap(&judge->paths, i)) {
            ctf_learn(&judge->probe, habits, &links[i].event, links[i - 1].time);
        }
    }
}

static bool read_range(struct ctf_stream *stream, struct ctf_grid grid,
                       const struct ctf_range_to_read *range, uint64_t written_events) {
    struct ctf_report *report = stream->decoder->report;
    struct ctf_judge *judge = stream->salvage.judge;
    struct ctf_paths *paths = &judge->paths;
    size_t first = paths->link_count;
    if (!ctf_probe_aim(&judge->probe, stream, range->from, range->to)) {
        return false;
    }
    judge->habits = judge->known;
    learn_as_written(judge, range, written_events);
    for (int pass = 0; pass == 0 || (pass == 1 && paths->link_count > first); pass++) {
        if (pass == 1) {
            judge->habits = judge->known;
            learn_links(judge, &judge->habits, first, paths->link_count);
            paths->link_count = first;
        }
        if (!ctf_find_path(paths, &judge->probe, grid, &judge->habits, range, pass == 1,
                           &report->budget)) {
            return ctf_fail_memory(report, stream->window.file->path);
        }
    }
    return true;
}

/* Reads ranges until events are found or the packet ends. Returns how many links are settled: the
 * second half of what lies ahead is only there to judge the first by. */
static size_t read_ranges(struct ctf_stream *stream, struct ctf_trouble trouble,
                          bool *ends_in_gap) {
    const struct ctf_packet *packet = stream->packet;
    struct ctf_judge *judge = stream->salvage.judge;
    struct ctf_paths *paths = &judge->paths;
    struct ctf_grid grid = {judge->grid.grain, ctf_is_sized(packet) ? 1 : judge->grid.phases};
    struct ctf_range_to_read range = {.from = stream->walk.cursor.at,
                                      .clock = stream->walk.cursor.clock,
                                      .has_fault = trouble.is_fault};
    range.is_the_start = range.from == packet->events_at && !ctf_is_sized(packet);
    uint64_t behind = fxl_min(trouble.at - range.from, UINT64_C(8) * CTF_JUDGED_BYTES);
    uint64_t ahead = behind / 8 > LEAST_AHEAD ? behind : UINT64_C(8) * LEAST_AHEAD;
    range.to = fxl_min(range.from + behind + ahead, packet->content_bits);
    paths->link_count = 0;
    for (;;) {
        size_t first = paths->link_count;
        if (!read_range(stream, grid, &range, range.is_in_gap ? 0 : trouble.events)) {
            return 0;
        }
        bool is_last = range.to == packet->content_bits;
        uint64_t line = is_last ? range.to : range.to - ahead / 2;
        size_t settled = first;
        bool has_resumed = false;
        for (; settled < paths->link_count && paths->links[settled].event.at < line; settled++) {
            has_resumed |= paths->links[settled].follows_gap;
        }
        learn_links(judge, &judge->known, first, settled);
        bool is_open =
            settled < paths->link_count ? paths->links[settled].follows_gap : paths->ends_in_gap;
        *ends_in_gap = is_open && (is_last || ctf_window_rest_is_zero(&stream->window,
                                                                      packet->offset + line / 8));
        if (!is_open || *ends_in_gap || has_resumed) {
            return settled;
        }
        paths->link_count = settled;
        /* Events may be large, so a long search looks further. */
        ahead = fxl_min(2 * ahead, UINT64_C(8) * CTF_JUDGED_BYTES);
        range = (struct ctf_range_to_read){.from = line,
                                           .to = fxl_min(line + ahead, packet->content_bits),
                                           .clock = settled > 0 ? paths->links[settled - 1].time
                                                                : range.clock,
                                           .is_in_gap = true,
                                           .has_fault = true};
    }
}

static bool is_between(const struct ctf_link *link, uint64_t before, const struct ctf_link *after) {
    return ctf_time_of(&link->event, before) - before <=
           ctf_time_of(&after->event, before) - before;
}

static void drop(struct ctf_link *link) {
    link->event.shape = SHAPE_NONE;
}

/* Text that falls inside an event runs on into the gap, and pushes the event's end behind it. */
static bool is_torn_by_text(const struct ctf_stream *stream, const struct ctf_link *last,
                            const struct ctf_link *next) {
    uint64_t offset = stream->packet->offset;
    uint8_t seam[3];
    uint8_t end = 0;
    if (next->event.at < last->event.end + 8 * sizeof seam ||
        !ctf_window_peek(&stream->window, offset + (last->event.end - 1) / 8, seam, sizeof seam) ||
        !ctf_window_peek(&stream->window, offset + next->event.at / 8 - 1, &end, 1)) {
        return false;
    }
    return ctf_is_text(seam[0]) && ctf_is_text(seam[1]) && ctf_is_text(seam[2]) &&
           !ctf_is_text(end);
}

/* Step 5, for the gap before links[index]. `clock` is that before the first link. */
static void trim_edges(const struct ctf_stream *stream, size_t index, uint64_t clock) {
    const struct ctf_paths *paths = &stream->salvage.judge->paths;
    struct ctf_link *links = paths->links;
    struct ctf_link *first = &links[index];
    struct ctf_link *last = index > 0 ? first - 1 : NULL;
    uint64_t before = index > 1 ? links[index - 2].time : clock;
    if (index + 1 < paths->link_count && !first[1].follows_gap &&
        (first->event.is_filler || !is_between(first, before, first + 1))) {
        drop(first++);
    }
    if (last && !last->precedes_event &&
        (last->event.is_odd || last->event.is_filler || !is_between(last, before, first) ||
         is_torn_by_text(stream, last, first))) {
        drop(last);
    }
    for (; index > 0 && links[index - 1].event.end > first->event.at; index--) {
        drop(&links[index - 1]);
    }
    for (; index > 0 && links[index - 1].event.is_filler; index--) {
        drop(&links[index - 1]);
        if (links[index - 1].follows_gap) {
            break;
        }
    }
}

/* The time falls by half, below those of the events before, and stays there. */
static bool restarts(const struct ctf_paths *paths, size_t index, uint64_t clock) {
    const struct ctf_link *links = paths->links;
    uint64_t time = links[index].time;
    if (links[index].event.stamp_bits < 64 || time >= clock / 2 || index < 2 ||
        index + 1 == paths->link_count) {
        return false;
    }
    for (size_t i = 1; i <= WITNESSES; i++) {
        if ((i <= index && links[index - i].time < time) ||
            (index + i < paths->link_count && links[index + i].time < time) ||
            (i <= 2 && index + i < paths->link_count && links[index + i].time >= clock)) {
            return false;
        }
    }
    return true;
}

/* Whether the event after the one that was kept last is as it was written, but has a fault. */
static bool blames_event(struct ctf_stream *stream, const struct ctf_link *kept, bool is_last) {
    struct ctf_judge *judge = stream->salvage.judge;
    struct ctf_candidate event = {.at = kept->event.end, .phase = kept->event.phase};
    if (!ctf_probe_aim(&judge->probe, stream, event.at, event.at)) {
        return false;
    }
    ctf_examine(&judge->probe, &judge->habits, &event);
    if (event.shape == SHAPE_WHOLE || event.shape == SHAPE_TOO_LARGE) {
        return false;
    }
    return is_last || ctf_is_sized(stream->packet) ||
           (event.shape != SHAPE_CUT &&
            (!event.stamp_bits || ctf_time_points(&judge->habits, &event, kept->time) > 0));
}

static void add_turn(struct ctf_stream *stream, struct ctf_turn turn) {
    struct ctf_salvage *salvage = &stream->salvage;
    struct ctf_report *report = stream->decoder->report;
    struct ctf_turn *turns = fxl_grow(&report->budget, salvage->turns, &salvage->turn_capacity,
                                      salvage->turn_count + 1, sizeof turn);
    if (turns) {
        salvage->turns = turns;
        turns[salvage->turn_count++] = turn;
    } else {
        ctf_fail_memory(report, stream->window.file->path);
    }
}

static uint64_t end_for_reader(const struct ctf_link *link) {
    return link->event.end + UINT64_C(8) * link->event.phase;
}

static void plan_turns(struct ctf_stream *stream, size_t settled, bool ends_in_gap) {
    struct ctf_paths *paths = &stream->salvage.judge->paths;
    const struct ctf_cursor *reader = &stream->walk.cursor;
    for (size_t i = 0; i < settled; i++) {
        if (paths->links[i].follows_gap) {
            trim_edges(stream, i, reader->clock);
        }
    }
    struct ctf_link kept = {.event.end = reader->at, .time = reader->clock};
    bool is_in_gap = false;
    for (size_t i = 0; i < settled || (is_in_gap && i < paths->link_count); i++) {
        const struct ctf_link *link = &paths->links[i];
        is_in_gap |= link->follows_gap || link->event.shape != SHAPE_WHOLE;
        if (link->event.shape != SHAPE_WHOLE) {
            continue;
        }
        struct ctf_turn turn = {.from = end_for_reader(&kept),
                                .to = end_for_reader(&kept),
                                .restarts =
                                    !ctf_is_sized(stream->packet) && restarts(paths, i, kept.time)};
        if (is_in_gap) {
            turn.to = link->event.at + UINT64_C(8) * kept.event.phase;
            turn.shift = link->event.phase - kept.event.phase;
            turn.blames_event = blames_event(stream, &kept, false);
        }
        if (turn.to != turn.from || turn.shift || turn.restarts) {
            add_turn(stream, turn);
        }
        kept = *link;
        is_in_gap = false;
    }
    stream->salvage.judged_to = end_for_reader(&kept);
    if (ends_in_gap) {
        add_turn(stream, (struct ctf_turn){.from = end_for_reader(&kept),
                                           .to = stream->packet->content_bits +
                                                 UINT64_C(8) * kept.event.phase,
                                           .is_last = true,
                                           .blames_event = blames_event(stream, &kept, true)});
    }
}

void ctf_judge(struct ctf_stream *stream, struct ctf_trouble trouble) {
    struct ctf_salvage *salvage = &stream->salvage;
    struct ctf_report *report = stream->decoder->report;
    salvage->turn_count = 0;
    salvage->turns_taken = 0;
    if (!salvage->judge) {
        salvage->judge = fxl_allocate(&report->budget, sizeof *salvage->judge);
        if (!salvage->judge) {
            ctf_fail_memory(report, stream->window.file->path);
            return;
        }
        salvage->judge->grid = ctf_grid_of(stream->decoder->schema);
        salvage->judge->probe.steps = CTF_MAX_SALVAGED_BYTES;
    }
    bool ends_in_gap = false;
    size_t settled = read_ranges(stream, trouble, &ends_in_gap);
    plan_turns(stream, settled, ends_in_gap);
    if (trouble.is_fault && salvage->turn_count == 0 &&
        salvage->judged_to == stream->walk.cursor.at) {
        /* Only padding is left, or the job was given up. */
        add_turn(stream, (struct ctf_turn){
                             .from = salvage->judged_to, .is_last = true, .blames_event = true});
    }
    /* A merge holds many streams at once. */
    ctf_paths_free(&salvage->judge->paths, &report->budget);
}
