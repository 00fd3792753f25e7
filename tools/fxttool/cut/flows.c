#include "fxttool/cut/flows.h"

#include <stdlib.h>

struct flow_event {
    struct moment moment;
    uint64_t id;
    size_t thread;
    int32_t cover_change; /* the slices around this event, less those around the one before */
    uint8_t type;
    bool kept;
};

/* The kept events of a flow so far. The fates of the first and the last are still open. */
struct chain {
    uint64_t length;
    uint64_t first;
    uint64_t last;
};

/* The flows of one id that have begun, the latest last. */
struct chains {
    struct chain *items;
    size_t depth;
    size_t capacity;
};

bool flows_add(struct flows *flows, struct cut *cut, const struct fxt_record *record,
               size_t thread) {
    struct flow_event *events =
        fxl_grow(&cut->budget, flows->events, &flows->capacity, flows->count + 1, sizeof *events);
    if (!events) {
        return false;
    }
    flows->events = events;
    events[flows->count++] = (struct flow_event){.moment = cut_moment(cut, record),
                                                 .id = record->as.event.id,
                                                 .thread = thread,
                                                 .type = record->as.event.type,
                                                 .kept = cut_chooses(cut, record)};
    return true;
}

static int by_thread(const void *left, const void *right) {
    const struct flow_event *a = left;
    const struct flow_event *b = right;
    return a->thread != b->thread ? compare_numbers(a->thread, b->thread)
                                  : compare_moments(a->moment, b->moment);
}

static int by_id(const void *left, const void *right) {
    const struct flow_event *a = left;
    const struct flow_event *b = right;
    return a->id != b->id ? compare_numbers(a->id, b->id) : compare_moments(a->moment, b->moment);
}

void flows_sort(struct flows *flows) {
    if (flows->count > 0) {
        qsort(flows->events, flows->count, sizeof *flows->events, by_thread);
    }
}

/* Changes the number of enclosing slices for every event from this place on. */
static void change_cover(struct flows *flows, struct flow_event place, int change) {
    size_t low = 0;
    size_t high = flows->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (by_thread(&flows->events[middle], &place) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < flows->count) {
        flows->events[low].cover_change += change;
    }
}

void flows_cover(struct flows *flows, size_t thread, struct moment start, struct moment end) {
    if (flows->count > 0) {
        change_cover(flows, (struct flow_event){.thread = thread, .moment = start}, 1);
        change_cover(flows, (struct flow_event){.thread = thread, .moment = end}, -1);
    }
}

static void extend(struct cut *cut, struct chain *chain, uint64_t position) {
    if (chain->length == 0) {
        chain->first = position;
    } else if (chain->length > 1) {
        cut_set_fate(cut, chain->last, FATE_KEEP);
    }
    chain->last = position;
    chain->length++;
}

static void end_latest(struct cut *cut, struct chains *chains) {
    const struct chain *chain = &chains->items[--chains->depth];
    if (chain->length > 1) {
        cut_set_fate(cut, chain->first, FATE_OPENS);
        cut_set_fate(cut, chain->last, FATE_CLOSES);
    }
}

static bool follow(struct cut *cut, struct chains *chains, const struct flow_event *event) {
    /* A step or an end with no flow open belongs to one that began before the window. */
    if (event->type == FXT_EVENT_FLOW_BEGIN || chains->depth == 0) {
        struct chain *items = fxl_grow(&cut->budget, chains->items, &chains->capacity,
                                       chains->depth + 1, sizeof *items);
        if (!items) {
            return false;
        }
        chains->items = items;
        items[chains->depth++] = (struct chain){0};
    }
    if (event->kept) {
        extend(cut, &chains->items[chains->depth - 1], event->moment.position);
    }
    if (event->type == FXT_EVENT_FLOW_END) {
        end_latest(cut, chains);
    }
    return true;
}

bool flows_decide(struct flows *flows, struct cut *cut) {
    if (flows->count == 0) {
        return true;
    }
    int64_t cover = 0;
    for (size_t i = 0; i < flows->count; i++) {
        cover += flows->events[i].cover_change;
        flows->events[i].kept &= cover > 0;
    }
    qsort(flows->events, flows->count, sizeof *flows->events, by_id);
    struct chains chains = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < flows->count; i++) {
        ok = follow(cut, &chains, &flows->events[i]);
        bool last_of_id = i + 1 == flows->count || flows->events[i + 1].id != flows->events[i].id;
        while (last_of_id && chains.depth > 0) {
            end_latest(cut, &chains);
        }
    }
    fxl_release(&cut->budget, chains.items, chains.capacity * sizeof *chains.items);
    return ok;
}

void flows_free(struct flows *flows, struct cut *cut) {
    fxl_release(&cut->budget, flows->events, flows->capacity * sizeof *flows->events);
}
