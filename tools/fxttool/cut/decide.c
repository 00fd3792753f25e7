#include "fxttool/cut/decide.h"

#include <string.h>

#include "fxttool/cut/keys.h"

/* The latest record before the window that sets one argument of a counter, or what a CPU runs. */
struct state {
    struct moment moment;
    bool chosen;
};

static const struct moment never = {UINT64_MAX, UINT64_MAX};

static FXL_COLD bool grow_fates(struct cut *cut, uint64_t bytes) {
    size_t old = cut->fate_bytes;
    uint8_t *fates = bytes < SIZE_MAX
                         ? fxl_grow(&cut->budget, cut->fates, &cut->fate_bytes, (size_t)bytes, 1)
                         : NULL;
    if (fates) {
        memset(fates + old, 0, cut->fate_bytes - old);
        cut->fates = fates;
    }
    return fates != NULL;
}

bool cut_set_fate(struct cut *cut, uint64_t position, enum fate fate) {
    if (position / 4 >= cut->fate_bytes && !grow_fates(cut, position / 4 + 1)) {
        return false;
    }
    cut->fates[position / 4] |= (uint8_t)((unsigned)fate << position % 4 * 2);
    return true;
}

/* Whether an instant is kept is not known until its operation has lasted long enough, or ended. */
static bool take_instant(struct decider *decider, struct moment begin, struct moment instant) {
    struct cut *cut = decider->cut;
    if (instant.time - begin.time >= cut->min_duration) {
        return cut_set_fate(cut, instant.position, FATE_KEEP);
    }
    return fxl_map_at(&decider->early_instants, begin.position, instant.position) != NULL;
}

static FXL_NEVER_INLINE bool keep_pair(struct decider *decider, const struct fxl_mark *begin,
                                       const struct fxl_mark *partner) {
    struct cut *cut = decider->cut;
    struct moment start = moment_of(begin);
    struct moment end = partner ? moment_of(partner) : never;
    if (partner && partner->type == FXT_EVENT_ASYNC_INSTANT) {
        return cut_is_past(cut, end.time) || take_instant(decider, start, end);
    }
    if (partner && end.time - start.time < cut->min_duration) {
        return true;
    }
    if (begin->type == FXT_EVENT_DURATION_BEGIN) {
        flows_cover(&decider->flows, cut, begin->track, start, end);
    }
    if (partner) {
        return cut_set_fate(cut, start.position, FATE_KEEP) &&
               cut_set_fate(cut, end.position, FATE_KEEP);
    }
    /* In a trace that lost records, a missing end is expected. The excerpt may not show the loss,
     * so the span gets an end. */
    return cut_set_fate(cut, start.position, cut->lost_records ? FATE_CLOSES : FATE_KEEP);
}

static bool take_pair(void *context, const struct fxl_mark *begin, const struct fxl_mark *partner) {
    struct decider *decider = context;
    return !cut_overlaps(decider->cut, begin->time, partner ? partner->time : never.time) ||
           !(begin->offset & 1) || keep_pair(decider, begin, partner);
}

static bool take_async(struct decider *decider, const struct fxt_record *record, uint64_t time) {
    struct fxl_mark mark = mark_of(decider->cut, record, time, cut_chooses(decider->cut, record));
    mark.label = async_label(record);
    return fxl_spans_add_async(&decider->spans, &mark);
}

static const struct fxl_track *track_of(struct decider *decider, const struct fxt_record *record) {
    return fxl_track_at(&decider->spans.tracks, record->thread.pid, record->thread.tid);
}

static bool take_complete(struct decider *decider, const struct fxt_record *record, uint64_t time) {
    struct cut *cut = decider->cut;
    struct moment start = {time, 0};
    struct moment end = {cut_time(cut, record, record_last_tick(record)), UINT64_MAX};
    if (!cut_overlaps(cut, start.time, end.time) || end.time - start.time < cut->min_duration ||
        !cut_chooses(cut, record)) {
        return true;
    }
    const struct fxl_track *track = track_of(decider, record);
    if (track && record->as.event.end >= record->timestamp) {
        flows_cover(&decider->flows, cut, track->position, start, end);
    }
    return track && cut_set_fate(cut, cut->scan.position, FATE_KEEP);
}

static bool take_flow(struct decider *decider, const struct fxt_record *record) {
    const struct fxl_track *track = track_of(decider, record);
    return track && flows_add(&decider->flows, decider->cut, record, track->position);
}

static bool take_state(struct decider *decider, const struct fxt_record *record) {
    const bool of_cpu = is_switch(record);
    struct moment moment = cut_moment(decider->cut, record);
    for (size_t i = 0; i < series_count(record); i++) {
        struct fxl_pair series = series_at(record, i);
        struct state *state =
            fxl_map_at_bytes(&decider->states, series.first, series.second, &of_cpu, sizeof of_cpu);
        if (!state) {
            return false;
        }
        if (moment.time >= state->moment.time) {
            *state = (struct state){moment, cut_chooses(decider->cut, record)};
        }
    }
    return true;
}

static FXL_NEVER_INLINE bool take_other(struct decider *decider, const struct fxt_record *record,
                                        uint64_t time) {
    struct cut *cut = decider->cut;
    if (is_async(record)) {
        return take_async(decider, record, time);
    }
    if (is_event_between(record, FXT_EVENT_DURATION_COMPLETE, FXT_EVENT_DURATION_COMPLETE)) {
        return take_complete(decider, record, time);
    }
    if (time < cut->window.from) {
        return series_count(record) == 0 || take_state(decider, record);
    }
    if (cut_is_past(cut, time)) {
        return true;
    }
    if (is_flow(record)) {
        return take_flow(decider, record);
    }
    return !cut_chooses(cut, record) || cut_set_fate(cut, cut->scan.position, FATE_KEEP);
}

bool decider_take(struct decider *decider, const struct fxt_record *record) {
    struct cut *cut = decider->cut;
    uint64_t time = cut_time(cut, record, record->timestamp);
    cut->last_opening = time <= cut->window.from ? cut->scan.position : cut->last_opening;
    if (!is_event_between(record, FXT_EVENT_DURATION_BEGIN, FXT_EVENT_DURATION_END)) {
        return take_other(decider, record, time) || cut_no_memory(cut);
    }
    struct fxl_mark mark = mark_of(cut, record, time, cut_chooses(cut, record));
    return fxl_spans_add(&decider->spans, &record->thread, &mark) || cut_no_memory(cut);
}

static void start_spans(struct decider *decider) {
    fxl_spans_start(&decider->spans,
                    (struct fxl_span_sink){.on_pair = take_pair, .context = decider},
                    &decider->cut->budget);
}

void decider_start(struct decider *decider, struct cut *cut) {
    *decider = (struct decider){.cut = cut,
                                .states = FXL_MAP_OF(struct state, &cut->budget),
                                .early_instants = FXL_MAP_OF(bool, &cut->budget)};
    start_spans(decider);
}

void decider_free(struct decider *decider) {
    fxl_spans_free(&decider->spans);
    fxl_map_free(&decider->states);
    fxl_map_free(&decider->early_instants);
    flows_free(&decider->flows, decider->cut);
}

static bool take_again(void *context, const struct fxt_record *record) {
    struct decider *decider = context;
    return !cut_can_use(decider->cut, record) || !record_has_time(record) ||
           decider_take(decider, record);
}

static bool decide_again(struct decider *decider) {
    struct cut *cut = decider->cut;
    fxl_release(&cut->budget, cut->fates, cut->fate_bytes);
    cut->fates = NULL;
    cut->fate_bytes = 0;
    cut->last_opening = 0;
    fxl_map_free(&decider->states);
    fxl_map_free(&decider->early_instants);
    fxl_spans_rewind(&decider->spans);
    return scan_pass(&cut->scan, take_again, NULL, decider);
}

static bool keep_states(struct decider *decider) {
    for (const struct state *state = NULL; (state = fxl_map_next(&decider->states, state));) {
        if (state->chosen && !cut_set_fate(decider->cut, state->moment.position, FATE_KEEP)) {
            return false;
        }
    }
    return true;
}

static bool keep_early_instants(struct decider *decider) {
    for (const bool *item = NULL; (item = fxl_map_next(&decider->early_instants, item));) {
        struct fxl_pair positions = fxl_map_words(item);
        if (cut_fate(decider->cut, positions.first) != FATE_DROP &&
            !cut_set_fate(decider->cut, positions.second, FATE_KEEP)) {
            return false;
        }
    }
    return true;
}

bool decider_finish(struct decider *decider, enum guess guess) {
    struct cut *cut = decider->cut;
    if (guess == GUESS_WRONG_EVENTS) {
        fxl_spans_free(&decider->spans);
        start_spans(decider);
    }
    if (guess != GUESS_RIGHT) {
        flows_free(&decider->flows, cut);
    }
    bool ok = guess == GUESS_RIGHT || decide_again(decider);
    while (ok) {
        enum fxl_spans_outcome outcome = fxl_spans_finish(&decider->spans);
        if (outcome == SPANS_NO_MEMORY) {
            return cut_no_memory(cut);
        }
        if (flows_end_pass(&decider->flows, cut, outcome == SPANS_DONE)) {
            return (keep_states(decider) && keep_early_instants(decider) &&
                    flows_decide(&decider->flows, cut)) ||
                   cut_no_memory(cut);
        }
        ok = decide_again(decider);
    }
    return false;
}

bool decide_afresh(struct cut *cut) {
    struct decider decider;
    decider_start(&decider, cut);
    bool ok = decider_finish(&decider, GUESS_WRONG_EVENTS);
    decider_free(&decider);
    return ok;
}
