#include "fxttool/cut/decide.h"

#include <string.h>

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

static uint64_t mix_text(uint64_t hash, const struct fxt_string *text) {
    return fxl_mix_bytes(hash, text->text, text->length, FXL_FIXED_MULTIPLIER);
}

static uint64_t name_hash(const struct fxt_record *record) {
    uint64_t process = record->thread.pid * FXL_FIXED_MULTIPLIER;
    return mix_text(mix_text(process, &record->category), &record->name);
}

/* A mark's offset is the record's position, above a bit that says whether it is chosen. */
static inline struct fxl_mark mark_of(const struct cut *cut, const struct fxt_record *record,
                                      uint64_t time, bool chosen) {
    return (struct fxl_mark){.time = time,
                             .value = record->as.event.id,
                             .offset = cut->scan.position << 1 | chosen,
                             .type = record->as.event.type & 0xfU};
}

static struct moment moment_of(const struct fxl_mark *mark) {
    return (struct moment){mark->time, mark->offset >> 1};
}

static FXL_NEVER_INLINE bool keep_pair(struct decider *decider, const struct fxl_mark *begin,
                                       const struct fxl_mark *partner) {
    struct cut *cut = decider->cut;
    struct moment start = moment_of(begin);
    struct moment end = partner ? moment_of(partner) : never;
    if (partner && partner->type == FXT_EVENT_ASYNC_INSTANT) {
        return cut_is_past(cut, end.time) || cut_set_fate(cut, end.position, FATE_KEEP);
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
    bool lost = cut->scan.first.errors > 0 || cut->scan.first.reports_drops;
    return cut_set_fate(cut, start.position, lost ? FATE_CLOSES : FATE_KEEP);
}

static bool take_pair(void *context, const struct fxl_mark *begin, const struct fxl_mark *partner) {
    struct decider *decider = context;
    return !cut_overlaps(decider->cut, begin->time, partner ? partner->time : never.time) ||
           !(begin->offset & 1) || keep_pair(decider, begin, partner);
}

/* Viewers tell operations that share an id by their process and names. */
static bool take_async(struct decider *decider, const struct fxt_record *record, uint64_t time) {
    struct fxl_mark mark = mark_of(decider->cut, record, time, cut_chooses(decider->cut, record));
    mark.label = (fxl_label)(name_hash(record) >> 32);
    return fxl_spans_add_async(&decider->spans, &mark);
}

static const struct fxl_track *track_of(struct decider *decider, const struct fxt_record *record) {
    return fxl_track_at(&decider->spans.tracks, record->thread.pid, record->thread.tid);
}

static bool take_complete(struct decider *decider, const struct fxt_record *record, uint64_t time) {
    struct cut *cut = decider->cut;
    struct moment start = {time, 0};
    struct moment end = {cut_time(cut, record, record_last_tick(record)), UINT64_MAX};
    if (!cut_overlaps(cut, start.time, end.time) || !cut_chooses(cut, record)) {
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

static bool set_state(struct decider *decider, const struct fxt_record *record, uint64_t id,
                      uint64_t series) {
    const bool of_cpu = is_switch(record);
    struct state *state = fxl_map_at_bytes(&decider->states, id, series, &of_cpu, sizeof of_cpu);
    struct moment moment = cut_moment(decider->cut, record);
    if (state && moment.time >= state->moment.time) {
        *state = (struct state){moment, cut_chooses(decider->cut, record)};
    }
    return state != NULL;
}

/* Viewers draw each argument of a counter as a series, and a record need not set them all. */
static bool take_state(struct decider *decider, const struct fxt_record *record) {
    if (is_switch(record)) {
        return set_state(decider, record, record->as.scheduling.cpu, 0);
    }
    uint64_t counter = name_hash(record);
    bool ok = true;
    for (size_t i = 0; ok && i < record->argument_count; i++) {
        const struct fxt_string *name = &record->arguments[i].name;
        ok = set_state(decider, record, record->as.event.id, mix_text(counter, name));
    }
    return ok;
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
        bool sets_state =
            is_switch(record) || is_event_between(record, FXT_EVENT_COUNTER, FXT_EVENT_COUNTER);
        return !sets_state || take_state(decider, record);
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
    *decider = (struct decider){.cut = cut, .states = FXL_MAP_OF(struct state, &cut->budget)};
    start_spans(decider);
}

void decider_free(struct decider *decider) {
    fxl_spans_free(&decider->spans);
    fxl_map_free(&decider->states);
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
    fxl_spans_rewind(&decider->spans);
    cut->scan.context = decider;
    bool ok = scan_pass(&cut->scan, take_again, NULL);
    cut->scan.context = NULL;
    return ok;
}

static bool keep_states(struct decider *decider) {
    for (const struct state *state = NULL; (state = fxl_map_next(&decider->states, state));) {
        if (state->chosen && !cut_set_fate(decider->cut, state->moment.position, FATE_KEEP)) {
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
            return (keep_states(decider) && flows_decide(&decider->flows, cut)) ||
                   cut_no_memory(cut);
        }
        ok = decide_again(decider);
    }
    return false;
}
