#include "fxttool/cut/flows.h"

#include <stdlib.h>

enum {
    MOST_COVERS = 65536,
    COVERS_SHARE_OF_LIMIT = 16
};

struct cover {
    size_t thread;
    struct moment start;
    struct moment end;
};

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
    if (flows->gathered) {
        return true;
    }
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

static void apply_cover(struct flows *flows, struct cover cover) {
    change_cover(flows, (struct flow_event){.thread = cover.thread, .moment = cover.start}, 1);
    change_cover(flows, (struct flow_event){.thread = cover.thread, .moment = cover.end}, -1);
}

static void drop_covers(struct flows *flows, struct cut *cut) {
    fxl_release(&cut->budget, flows->covers, flows->cover_capacity * sizeof *flows->covers);
    flows->covers = NULL;
    flows->cover_count = 0;
    flows->cover_capacity = 0;
}

static bool keep_cover(struct flows *flows, struct cut *cut, struct cover cover) {
    size_t count = flows->cover_count + 1;
    struct cover *covers =
        count <= MOST_COVERS && count * sizeof cover <= cut->budget.limit / COVERS_SHARE_OF_LIMIT
            ? fxl_grow(&cut->budget, flows->covers, &flows->cover_capacity, count, sizeof cover)
            : NULL;
    if (covers) {
        flows->covers = covers;
        covers[flows->cover_count++] = cover;
    }
    return covers != NULL;
}

void flows_cover(struct flows *flows, struct cut *cut, size_t thread, struct moment start,
                 struct moment end) {
    struct cover cover = {thread, start, end};
    if (flows->gathered) {
        apply_cover(flows, cover);
    } else if (!flows->lacks_covers && !keep_cover(flows, cut, cover)) {
        flows->lacks_covers = true;
        drop_covers(flows, cut);
    }
}

bool flows_end_pass(struct flows *flows, struct cut *cut, bool right) {
    if (!flows->gathered && flows->count > 0) {
        qsort(flows->events, flows->count, sizeof *flows->events, by_thread);
        right &= !flows->lacks_covers;
    }
    for (size_t i = 0; right && i < flows->cover_count; i++) {
        apply_cover(flows, flows->covers[i]);
    }
    flows->gathered = true;
    drop_covers(flows, cut);
    return right;
}

static bool extend(struct cut *cut, struct chain *chain, uint64_t position) {
    bool ok = chain->length < 2 || cut_set_fate(cut, chain->last, FATE_KEEP);
    chain->first = chain->length == 0 ? position : chain->first;
    chain->last = position;
    chain->length++;
    return ok;
}

static bool end_latest(struct cut *cut, struct chains *chains) {
    const struct chain *chain = &chains->items[--chains->depth];
    cut->lone_flow_events += chain->length == 1;
    return chain->length < 2 || (cut_set_fate(cut, chain->first, FATE_OPENS) &&
                                 cut_set_fate(cut, chain->last, FATE_CLOSES));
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
    return (!event->kept ||
            extend(cut, &chains->items[chains->depth - 1], event->moment.position)) &&
           (event->type != FXT_EVENT_FLOW_END || end_latest(cut, chains));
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
        while (ok && last_of_id && chains.depth > 0) {
            ok = end_latest(cut, &chains);
        }
    }
    fxl_release(&cut->budget, chains.items, chains.capacity * sizeof *chains.items);
    return ok;
}

void flows_free(struct flows *flows, struct cut *cut) {
    fxl_release(&cut->budget, flows->events, flows->capacity * sizeof *flows->events);
    drop_covers(flows, cut);
    *flows = (struct flows){0};
}
