/* Decides which records are kept. Begins and ends are paired in time order without sorting the
 * trace: one pass gathers the few that are out of order, and the next merges them in where they
 * belong. */
#include <stdlib.h>
#include <string.h>

#include "fxttool/cut/flows.h"

enum {
    NAME_SEARCH_DEPTH = 64 /* among the open operations of one id */
};

/* A duration's begin or end, or an async event. */
struct mark {
    struct moment moment;
    uint64_t id;
    uint32_t name_hash;
    uint8_t type;
    bool chosen;
};

struct marks {
    struct mark *items;
    size_t count;
    size_t capacity;
};

/* The durations of one thread, or all async events. */
struct track {
    size_t number;
    uint64_t latest; /* time of the marks that came in order */
    struct marks late;
    size_t next_late;
    struct marks open; /* of a thread */
};

/* The latest record before the window that sets one argument of a counter, or what a CPU runs. */
struct state {
    struct moment moment;
    bool chosen;
};

struct pairing {
    struct cut *cut;
    struct fxl_map threads; /* of struct track */
    struct track async;
    struct fxl_map open_ids; /* of struct marks */
    struct fxl_map states;
    struct flows flows;
};

static const struct moment never = {UINT64_MAX, UINT64_MAX};

static bool push(struct cut *cut, struct marks *marks, struct mark mark) {
    struct mark *items =
        fxl_grow(&cut->budget, marks->items, &marks->capacity, marks->count + 1, sizeof mark);
    if (items) {
        marks->items = items;
        items[marks->count++] = mark;
    }
    return items != NULL;
}

static void release(struct cut *cut, struct marks *marks) {
    fxl_release(&cut->budget, marks->items, marks->capacity * sizeof *marks->items);
}

static uint64_t mix_text(uint64_t hash, const struct fxt_string *text) {
    return fxl_mix_bytes(hash, text->text, text->length, FXL_FIXED_MULTIPLIER);
}

static uint64_t name_hash(const struct fxt_record *record) {
    uint64_t process = record->thread.pid * FXL_FIXED_MULTIPLIER;
    return mix_text(mix_text(process, &record->category), &record->name);
}

static struct mark mark_of(const struct cut *cut, const struct fxt_record *record) {
    return (struct mark){.moment = cut_moment(cut, record),
                         .id = record->as.event.id,
                         .name_hash = is_async(record) ? (uint32_t)(name_hash(record) >> 32) : 0,
                         .type = record->as.event.type,
                         .chosen = cut_chooses(cut, record)};
}

/* NULL without memory. */
static struct track *track_of(struct pairing *pairing, const struct fxt_record *record) {
    if (is_async(record)) {
        return &pairing->async;
    }
    struct track *track = fxl_map_at(&pairing->threads, record->thread.pid, record->thread.tid);
    if (track && track->number == 0) {
        track->number = pairing->threads.count;
    }
    return track;
}

/* The async track for NULL, and then the threads'. */
static struct track *next_track(struct pairing *pairing, const struct track *track) {
    if (!track) {
        return &pairing->async;
    }
    return fxl_map_next(&pairing->threads, track == &pairing->async ? NULL : track);
}

static bool comes_in_order(struct track *track, uint64_t time) {
    track->latest = time > track->latest ? time : track->latest;
    return time == track->latest;
}

static bool gather(void *context, const struct fxt_record *record) {
    struct pairing *pairing = context;
    struct cut *cut = pairing->cut;
    if (!cut_can_use(cut, record) ||
        !(is_duration_edge(record) || is_async(record) || is_flow(record))) {
        return true;
    }
    uint64_t time = cut_moment(cut, record).time;
    struct track *track = track_of(pairing, record);
    bool ok = track != NULL;
    if (ok && is_flow(record)) {
        ok = !cut_overlaps(cut, time, time) ||
             flows_add(&pairing->flows, cut, record, track->number);
    } else if (ok && !comes_in_order(track, time)) {
        ok = push(cut, &track->late, mark_of(cut, record));
    }
    return ok || cut_no_memory(cut);
}

/* `end` is `never` for a span that the trace leaves open. */
static void settle(struct pairing *pairing, const struct track *track, const struct mark *begin,
                   struct moment end) {
    struct cut *cut = pairing->cut;
    if (!begin->chosen || !cut_overlaps(cut, begin->moment.time, end.time)) {
        return;
    }
    if (end.position != never.position) {
        cut_set_fate(cut, begin->moment.position, FATE_KEEP);
        cut_set_fate(cut, end.position, FATE_KEEP);
    } else {
        /* In a trace that lost records, a missing end is expected. The excerpt may not show the
         * loss, so the span gets an end. */
        bool lost = cut->scan.first.errors > 0 || cut->scan.first.reports_drops;
        cut_set_fate(cut, begin->moment.position, lost ? FATE_CLOSES : FATE_KEEP);
    }
    if (track != &pairing->async) {
        flows_cover(&pairing->flows, track->number, begin->moment, end);
    }
}

/* Viewers tell operations that share an id by their process and names. Failing that, the latest. */
static struct mark *begin_for(const struct marks *open, const struct mark *mark) {
    for (size_t back = 1; back <= open->count && back <= NAME_SEARCH_DEPTH; back++) {
        if (open->items[open->count - back].name_hash == mark->name_hash) {
            return &open->items[open->count - back];
        }
    }
    return &open->items[open->count - 1];
}

static bool pair_async(struct pairing *pairing, const struct mark *mark) {
    struct cut *cut = pairing->cut;
    if (mark->type == FXT_EVENT_ASYNC_BEGIN) {
        struct marks *open = fxl_map_at(&pairing->open_ids, mark->id, 0);
        return open && push(cut, open, *mark);
    }
    struct marks *open = fxl_map_find(&pairing->open_ids, mark->id, 0);
    if (!open) {
        return true;
    }
    struct mark *begin = begin_for(open, mark);
    if (mark->type == FXT_EVENT_ASYNC_INSTANT) {
        bool kept = begin->chosen && cut_overlaps(cut, mark->moment.time, mark->moment.time);
        cut_set_fate(cut, mark->moment.position, kept ? FATE_KEEP : FATE_DROP);
        return true;
    }
    settle(pairing, &pairing->async, begin, mark->moment);
    memmove(begin, begin + 1, (size_t)(&open->items[--open->count] - begin) * sizeof *begin);
    if (open->count == 0) {
        release(cut, open);
        fxl_map_remove(&pairing->open_ids, open);
    }
    return true;
}

static bool pair(struct pairing *pairing, struct track *track, const struct mark *mark) {
    if (track == &pairing->async) {
        return pair_async(pairing, mark);
    }
    if (mark->type == FXT_EVENT_DURATION_BEGIN) {
        return push(pairing->cut, &track->open, *mark);
    }
    if (track->open.count > 0) {
        settle(pairing, track, &track->open.items[--track->open.count], mark->moment);
    }
    return true;
}

static bool pair_late_before(struct pairing *pairing, struct track *track, struct moment moment) {
    while (track->next_late < track->late.count &&
           compare_moments(track->late.items[track->next_late].moment, moment) < 0) {
        if (!pair(pairing, track, &track->late.items[track->next_late++])) {
            return false;
        }
    }
    return true;
}

static bool take_mark(struct pairing *pairing, const struct fxt_record *record) {
    struct track *track = track_of(pairing, record);
    struct mark mark = mark_of(pairing->cut, record);
    return track &&
           (!comes_in_order(track, mark.moment.time) ||
            (pair_late_before(pairing, track, mark.moment) && pair(pairing, track, &mark)));
}

static bool take_complete(struct pairing *pairing, const struct fxt_record *record) {
    struct cut *cut = pairing->cut;
    struct moment start = {cut_time(cut, record, record->timestamp), 0};
    struct moment end = {cut_time(cut, record, record_last_tick(record)), UINT64_MAX};
    if (!cut_overlaps(cut, start.time, end.time) || !cut_chooses(cut, record)) {
        return true;
    }
    cut_set_fate(cut, cut->scan.position, FATE_KEEP);
    if (pairing->flows.count == 0 || record->as.event.end < record->timestamp) {
        return true;
    }
    const struct track *track = track_of(pairing, record);
    if (track) {
        flows_cover(&pairing->flows, track->number, start, end);
    }
    return track != NULL;
}

static bool set_state(struct pairing *pairing, const struct fxt_record *record, uint64_t id,
                      uint64_t series) {
    const bool of_cpu = is_switch(record);
    struct state *state = fxl_map_at_bytes(&pairing->states, id, series, &of_cpu, sizeof of_cpu);
    struct moment moment = cut_moment(pairing->cut, record);
    if (state && moment.time >= state->moment.time) {
        *state = (struct state){moment, cut_chooses(pairing->cut, record)};
    }
    return state != NULL;
}

/* Viewers draw each argument of a counter as a series, and a record need not set them all. */
static bool take_state(struct pairing *pairing, const struct fxt_record *record) {
    if (is_switch(record)) {
        return set_state(pairing, record, record->as.scheduling.cpu, 0);
    }
    uint64_t counter = name_hash(record);
    bool ok = true;
    for (size_t i = 0; ok && i < record->argument_count; i++) {
        const struct fxt_string *name = &record->arguments[i].name;
        ok = set_state(pairing, record, record->as.event.id, mix_text(counter, name));
    }
    return ok;
}

static bool decide(void *context, const struct fxt_record *record) {
    struct pairing *pairing = context;
    struct cut *cut = pairing->cut;
    if (!cut_can_use(cut, record) || !record_has_time(record)) {
        return true;
    }
    struct moment moment = cut_moment(cut, record);
    cut->last_opening = moment.time <= cut->from ? moment.position : cut->last_opening;
    bool sets_state =
        is_switch(record) || is_event_between(record, FXT_EVENT_COUNTER, FXT_EVENT_COUNTER);
    bool ok = true;
    if (is_duration_edge(record) || is_async(record)) {
        ok = take_mark(pairing, record);
    } else if (is_event_between(record, FXT_EVENT_DURATION_COMPLETE, FXT_EVENT_DURATION_COMPLETE)) {
        ok = take_complete(pairing, record);
    } else if (sets_state && moment.time < cut->from) {
        ok = take_state(pairing, record);
    } else if (!is_flow(record) && cut_overlaps(cut, moment.time, moment.time) &&
               cut_chooses(cut, record)) {
        cut_set_fate(cut, moment.position, FATE_KEEP);
    }
    return ok || cut_no_memory(cut);
}

static int earliest_first(const void *left, const void *right) {
    return compare_moments(((const struct mark *)left)->moment,
                           ((const struct mark *)right)->moment);
}

static bool gather_and_sort(struct pairing *pairing) {
    if (!scan_pass(&pairing->cut->scan, gather, NULL)) {
        return false;
    }
    for (struct track *track = NULL; (track = next_track(pairing, track));) {
        track->latest = 0;
        if (track->late.count > 0) {
            qsort(track->late.items, track->late.count, sizeof(struct mark), earliest_first);
        }
    }
    flows_sort(&pairing->flows);
    return true;
}

static void settle_open(struct pairing *pairing, const struct track *track,
                        const struct marks *open) {
    for (size_t i = 0; i < open->count; i++) {
        settle(pairing, track, &open->items[i], never);
    }
}

static bool finish(struct pairing *pairing) {
    for (struct track *track = NULL; (track = next_track(pairing, track));) {
        if (!pair_late_before(pairing, track, never)) {
            return false;
        }
        settle_open(pairing, track, &track->open);
    }
    for (const struct marks *open = NULL; (open = fxl_map_next(&pairing->open_ids, open));) {
        settle_open(pairing, &pairing->async, open);
    }
    for (const struct state *state = NULL; (state = fxl_map_next(&pairing->states, state));) {
        cut_set_fate(pairing->cut, state->moment.position, state->chosen ? FATE_KEEP : FATE_DROP);
    }
    return flows_decide(&pairing->flows, pairing->cut);
}

static void free_pairing(struct pairing *pairing) {
    for (struct track *track = NULL; (track = next_track(pairing, track));) {
        release(pairing->cut, &track->late);
        release(pairing->cut, &track->open);
    }
    for (struct marks *open = NULL; (open = fxl_map_next(&pairing->open_ids, open));) {
        release(pairing->cut, open);
    }
    fxl_map_free(&pairing->threads);
    fxl_map_free(&pairing->open_ids);
    fxl_map_free(&pairing->states);
    flows_free(&pairing->flows, pairing->cut);
}

bool cut_decide(struct cut *cut) {
    uint64_t fate_bytes = cut->scan.first.count / 4 + 1;
    cut->fates = fate_bytes < SIZE_MAX ? fxl_allocate(&cut->budget, (size_t)fate_bytes) : NULL;
    if (!cut->fates) {
        return cut_no_memory(cut);
    }
    struct pairing pairing = {.cut = cut,
                              .threads = FXL_MAP_OF(struct track, &cut->budget),
                              .open_ids = FXL_MAP_OF(struct marks, &cut->budget),
                              .states = FXL_MAP_OF(struct state, &cut->budget)};
    cut->scan.context = &pairing;
    bool ok = (!cut->needs_gathering || gather_and_sort(&pairing)) &&
              scan_pass(&cut->scan, decide, NULL) && (finish(&pairing) || cut_no_memory(cut));
    cut->scan.context = NULL;
    free_pairing(&pairing);
    return ok;
}
