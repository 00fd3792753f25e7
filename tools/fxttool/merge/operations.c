/* The ids of async operations and flows. Each program counts them by itself, so those of two inputs
 * collide; but an operation may also begin in one input and go on in another.
 *
 * Remembering every id would take memory for the whole trace. So an input's ids all move together
 * if their range and their time meet those of earlier inputs, and only the ids that an input leaves
 * unfinished are remembered: those that another input completes stay as they are. */
#include "fxttool/merge/merge.h"

/* Within one input, where the events may come in any order. */
struct open_operation {
    int64_t balance; /* the begins, less the ends */
};

struct unfinished {
    bool is_begun;
    bool is_continued;
    bool is_passed; /* an input has only steps of it, so all the rest may be in one other */
};

void operations_start(struct merge *merge) {
    for (size_t i = 0; i < merge->count; i++) {
        merge->sources[i].open = FXL_MAP_OF(struct open_operation, &merge->budget);
    }
    merge->unfinished = FXL_MAP_OF(struct unfinished, &merge->budget);
}

static bool is_operation(const struct fxt_record *record) {
    return record->kind == FXT_KIND_EVENT && record->as.event.type >= FXT_EVENT_ASYNC_BEGIN &&
           record->as.event.type <= FXT_EVENT_FLOW_END;
}

static enum operation_kind kind_of(const struct fxt_record *record) {
    return record->as.event.type >= FXT_EVENT_FLOW_BEGIN ? OPERATION_FLOW : OPERATION_ASYNC;
}

static bool is_step(const struct fxt_record *record) {
    return record->as.event.type == FXT_EVENT_ASYNC_INSTANT ||
           record->as.event.type == FXT_EVENT_FLOW_STEP;
}

bool operations_take(struct source *source, const struct fxt_record *record, struct range times) {
    if (!is_operation(record)) {
        return true;
    }
    unsigned type = record->as.event.type;
    struct operations *all = &source->operations[kind_of(record)];
    range_add(&all->ids, range_at(record->as.event.id));
    range_add(&all->times, times);
    struct open_operation *open = fxl_map_at(&source->open, record->as.event.id, kind_of(record));
    if (!open) {
        return false;
    }
    if (!is_step(record)) {
        open->balance += type == FXT_EVENT_ASYNC_BEGIN || type == FXT_EVENT_FLOW_BEGIN ? 1 : -1;
        if (open->balance == 0) {
            fxl_map_remove(&source->open, open);
        }
    }
    return true;
}

bool operations_need_again(const struct source *source) {
    const struct open_operation *open = fxl_map_next(&source->open, NULL);
    while (open && open->balance != 0) {
        open = fxl_map_next(&source->open, open);
    }
    return open && !source->is_separate;
}

void operations_take_again(struct source *source, const struct fxt_record *record) {
    struct open_operation *open =
        is_operation(record) && !is_step(record)
            ? fxl_map_find(&source->open, record->as.event.id, kind_of(record))
            : NULL;
    if (open && open->balance == 0) {
        fxl_map_remove(&source->open, open);
    }
}

bool operations_end_input(struct merge *merge, struct source *source) {
    for (const struct open_operation *open = NULL; (open = fxl_map_next(&source->open, open));) {
        struct fxl_pair key = fxl_map_words(open);
        if (open->balance > 0) {
            source->operations[key.second].times.last = UINT64_MAX;
        }
        if (source->is_separate) {
            continue;
        }
        struct unfinished *unfinished = fxl_map_at(&merge->unfinished, key.first, key.second);
        if (!unfinished) {
            return false;
        }
        unfinished->is_begun |= open->balance > 0;
        unfinished->is_continued |= open->balance < 0;
        unfinished->is_passed |= open->balance == 0;
    }
    if (source->is_separate) {
        fxl_map_free(&source->open);
    }
    return true;
}

/* Whether the input's events with this id may belong with those of another input. */
static bool is_shared(const struct merge *merge, const struct source *source, struct fxl_pair key) {
    const struct unfinished *unfinished =
        source->is_separate ? NULL : fxl_map_find(&merge->unfinished, key.first, key.second);
    if (unfinished && unfinished->is_begun + unfinished->is_continued + unfinished->is_passed > 1) {
        return fxl_map_find(&source->open, key.first, key.second) != NULL;
    }
    return unfinished && unfinished->is_passed;
}

/* Above all ids so far. Ids that leave no room there are spread over 64 bits, and moving them by
 * an arbitrary amount makes a collision as unlikely as it is among themselves. */
static uint64_t shift_past(uint64_t *highest, struct range ids, size_t input) {
    if (ids.last - ids.first >= UINT64_MAX - *highest) {
        return fxl_mix(1, input << 1, FXL_FIXED_MULTIPLIER) | 1;
    }
    uint64_t shift = *highest + 1 - ids.first;
    *highest = ids.last + shift;
    return shift;
}

static void decide_kind(struct merge *merge, enum operation_kind kind) {
    struct range all_ids = {0};
    for (size_t i = 0; i < merge->count; i++) {
        range_add(&all_ids, merge->sources[i].operations[kind].ids);
    }
    /* An id that crosses cannot move, so the inputs that have one take the first turn. */
    struct operations settled = {0};
    for (size_t turn = 0; turn < 2 * merge->count; turn++) {
        size_t i = turn % merge->count;
        struct operations *own = &merge->sources[i].operations[kind];
        if (own->crosses != (turn < merge->count)) {
            continue;
        }
        if (ranges_meet(settled.ids, own->ids) &&
            (merge->sources[i].is_separate || times_clash(settled.times, own->times))) {
            own->shift = shift_past(&all_ids.last, own->ids, i);
        } else {
            range_add(&settled.ids, own->ids);
            range_add(&settled.times, own->times);
        }
    }
}

void operations_decide(struct merge *merge) {
    for (struct source *source = merge->sources; source < merge->sources + merge->count; source++) {
        for (const void *open = NULL; (open = fxl_map_next(&source->open, open));) {
            struct fxl_pair key = fxl_map_words(open);
            source->operations[key.second].crosses |= is_shared(merge, source, key);
        }
    }
    decide_kind(merge, OPERATION_ASYNC);
    decide_kind(merge, OPERATION_FLOW);
}

bool operations_renumber(const struct merge *merge, const struct source *source,
                         struct fxt_record *record) {
    uint64_t shift = is_operation(record) ? source->operations[kind_of(record)].shift : 0;
    if (shift == 0 ||
        is_shared(merge, source, (struct fxl_pair){record->as.event.id, kind_of(record)})) {
        return false;
    }
    record->as.event.id += shift;
    return true;
}
