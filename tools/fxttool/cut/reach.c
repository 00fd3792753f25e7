/* A slot is 0 for the time before the windows, N + 1 for window N, and one more for what follows.
 */
#include "fxttool/cut/reach.h"

#include <string.h>

#include "common/plural.h"
#include "fxt/timeline/spans.h"
#include "fxttool/cut/keys.h"

enum {
    IDLE_VALUES_PER_WINDOW = 1000
};

struct search {
    struct reach *reach;
    struct fxl_spans spans;
    struct fxl_map states; /* the latest moment of each series in each slot */
};

/* The part of a state's key that is not in its two words. */
struct state_key {
    uint32_t slot;
    uint32_t of_cpu;
};

static size_t slot_of(struct reach *reach, uint64_t time) {
    const struct window *windows = reach->windows;
    const struct window *latest = &windows[reach->latest_slot - 1];
    const struct window *last = &windows[reach->count - 1];
    if (time >= latest->from && time < latest->to) {
        return reach->latest_slot;
    }
    if (last->bounded && time >= last->to) {
        return reach->count + 1;
    }
    size_t low = 0;
    size_t high = reach->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (windows[middle].from <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    reach->latest_slot = low > 0 ? low : 1;
    return low;
}

static struct stretch stretch_of(const struct reach *reach, size_t first_slot, size_t last_slot) {
    return (struct stretch){first_slot > 0 ? first_slot - 1 : 0,
                            last_slot < reach->count ? last_slot : reach->count};
}

static bool extend(struct reach *reach, uint64_t position, size_t first_slot, size_t last_slot) {
    if (first_slot == last_slot) {
        return true;
    }
    struct stretch stretch = stretch_of(reach, first_slot, last_slot);
    struct stretch *known = fxl_map_at(&reach->far, position, 0);
    if (known && stretch.end > known->end) {
        *known = stretch;
    }
    return known != NULL;
}

static bool take_pair(void *context, const struct fxl_mark *begin, const struct fxl_mark *partner) {
    struct reach *reach = context;
    if (partner && partner->type == FXT_EVENT_ASYNC_INSTANT) {
        return true;
    }
    size_t first = slot_of(reach, begin->time);
    size_t last = partner ? slot_of(reach, partner->time) : reach->count + 1;
    return extend(reach, moment_of(begin).position, first, last) &&
           (!partner || extend(reach, moment_of(partner).position, first, last));
}

static bool take_state(struct search *search, const struct fxt_record *record) {
    struct moment moment = cut_moment(search->reach->cut, record);
    const struct state_key key = {(uint32_t)slot_of(search->reach, moment.time), is_switch(record)};
    for (size_t i = 0; i < series_count(record); i++) {
        struct fxl_pair series = series_at(record, i);
        struct moment *latest =
            fxl_map_at_bytes(&search->states, series.first, series.second, &key, sizeof key);
        if (!latest) {
            return false;
        }
        *latest = moment.time >= latest->time ? moment : *latest;
    }
    return true;
}

static bool take_timed(struct search *search, const struct fxt_record *record) {
    const struct cut *cut = search->reach->cut;
    struct fxl_mark mark = mark_of(cut, record, cut_time(cut, record, record->timestamp), true);
    if (is_event_between(record, FXT_EVENT_DURATION_BEGIN, FXT_EVENT_DURATION_END)) {
        return fxl_spans_add(&search->spans, &record->thread, &mark);
    }
    if (is_async(record)) {
        mark.label = async_label(record);
        return fxl_spans_add_async(&search->spans, &mark);
    }
    return series_count(record) == 0 || take_state(search, record);
}

static bool take_record(void *context, const struct fxt_record *record) {
    struct search *search = context;
    struct cut *cut = search->reach->cut;
    return !cut_can_use(cut, record) || !record_has_time(record) || take_timed(search, record) ||
           cut_no_memory(cut);
}

static struct state_key key_of(const struct search *search, const struct moment *state) {
    struct state_key key;
    memcpy(&key, fxl_map_bytes(&search->states, state).data, sizeof key);
    return key;
}

/* How many windows on the state reaches: to the next of its series, but a counter's at most so far.
 */
static size_t carry_of(const struct search *search, const struct moment *state, size_t farthest) {
    struct fxl_pair series = fxl_map_words(state);
    struct state_key key = key_of(search, state);
    size_t carry = 0;
    bool is_replaced = false;
    while (!is_replaced && key.slot < search->reach->count && (key.of_cpu || carry < farthest)) {
        key.slot++;
        carry++;
        is_replaced =
            fxl_map_find_bytes(&search->states, series.first, series.second, &key, sizeof key);
    }
    return carry;
}

/* If counters keep coming and going, carrying each to the end would take the square of the trace.
 */
static bool carries_too_much(const struct search *search, size_t farthest) {
    uint64_t most = (uint64_t)search->reach->count * IDLE_VALUES_PER_WINDOW;
    uint64_t idle = 0;
    const struct moment *state = NULL;
    while (idle <= most && (state = fxl_map_next(&search->states, state))) {
        size_t carry = key_of(search, state).of_cpu ? 0 : carry_of(search, state, farthest);
        idle += carry > 0 ? carry - 1 : 0;
    }
    return idle > most;
}

static bool extend_states(struct search *search) {
    struct reach *reach = search->reach;
    size_t farthest = reach->count;
    while (carries_too_much(search, farthest)) {
        farthest /= 2;
    }
    if (farthest < reach->count) {
        job_complain(
            reach->cut->scan.job,
            "so many counters are idle that a value is repeated in at most %zu later part%s",
            farthest, plural(farthest));
    }
    for (const struct moment *state = NULL; (state = fxl_map_next(&search->states, state));) {
        size_t slot = key_of(search, state).slot;
        if (!extend(reach, state->position, slot, slot + carry_of(search, state, farthest))) {
            return false;
        }
    }
    return true;
}

static bool run_passes(struct search *search) {
    struct cut *cut = search->reach->cut;
    while (scan_pass(&cut->scan, take_record, NULL, search)) {
        enum fxl_spans_outcome outcome = fxl_spans_finish(&search->spans);
        if (outcome != SPANS_AGAIN) {
            return (outcome == SPANS_DONE && extend_states(search)) || cut_no_memory(cut);
        }
        fxl_map_free(&search->reach->far);
        fxl_spans_rewind(&search->spans);
    }
    return false;
}

bool reach_find(struct reach *reach) {
    struct cut *cut = reach->cut;
    reach->latest_slot = 1;
    reach->far = FXL_MAP_OF(struct stretch, &cut->budget);
    struct search search = {.reach = reach, .states = FXL_MAP_OF(struct moment, &cut->budget)};
    fxl_spans_start(&search.spans, (struct fxl_span_sink){.on_pair = take_pair, .context = reach},
                    &cut->budget);
    bool ok = run_passes(&search);
    fxl_spans_free(&search.spans);
    fxl_map_free(&search.states);
    return ok;
}

void reach_free(struct reach *reach) {
    fxl_map_free(&reach->far);
}

struct stretch reach_of(struct reach *reach, const struct fxt_record *record) {
    const struct cut *cut = reach->cut;
    const struct stretch *far = fxl_map_find(&reach->far, cut->scan.position, 0);
    return far ? *far
               : stretch_of(reach, slot_of(reach, cut_time(cut, record, record->timestamp)),
                            slot_of(reach, cut_time(cut, record, record_last_tick(record))));
}
