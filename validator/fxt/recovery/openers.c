/* Remembers the threads and names of begins, for the ends that recovery may have to add. */
#include "fxt/recovery/state.h"

#include <string.h>

#include "core/utf8.h"

enum {
    FIRST_SWEEP_BYTES = 1 << 16
};

static size_t opener_size(const struct fxl_opener *opener) {
    return sizeof *opener + opener->category_length + opener->name_length;
}

void fxl_openers_free(struct fxtlint_recovery *recovery) {
    struct fxl_openers *openers = &recovery->openers;
    fxl_release(openers->distinct.budget, openers->all,
                openers->capacity * sizeof(struct fxl_opener *));
    fxl_map_free(&openers->distinct);
}

typedef void label_fn(struct fxl_openers *openers, fxl_label *label);

static void visit_ids(struct fxl_id_set *set, struct fxl_openers *openers, label_fn *visit) {
    for (size_t i = 1; i < set->item_count; i++) {
        if (set->items[i].offset != FXL_FREE_ITEM) {
            visit(openers, &set->items[i].label);
        }
    }
}

/* Returns how many places it looked at. */
static uint64_t visit_open(struct fxl_timeline *timeline, struct fxl_openers *openers,
                           label_fn *visit) {
    uint64_t places = timeline->async.item_count + timeline->flows.item_count;
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        struct fxl_track *track = timeline->tracks.items[i];
        for (size_t depth = 0; depth < track->depth; depth++) {
            visit(openers, &track->spans[depth].label);
        }
        places += 1 + track->depth;
    }
    visit_ids(&timeline->async, openers, visit);
    visit_ids(&timeline->flows, openers, visit);
    return places;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a label_fn */
static void mark_in_use(struct fxl_openers *openers, fxl_label *label) {
    openers->all[*label]->in_use = true;
}

static void relabel(struct fxl_openers *openers, fxl_label *label) {
    *label = openers->all[*label]->label;
}

/* Forgets the openers of what has ended, so that memory does not grow with a sorted trace. */
static void sweep(struct fxl_openers *openers, struct fxl_timeline *timeline) {
    visit_open(timeline, openers, mark_in_use);
    fxl_label kept = 0;
    for (size_t i = 0; i < openers->count; i++) {
        openers->all[i]->label = kept;
        kept += openers->all[i]->in_use;
    }
    uint64_t places = visit_open(timeline, openers, relabel);
    for (size_t i = 0; i < openers->count; i++) {
        struct fxl_opener *opener = openers->all[i];
        if (opener->in_use) {
            opener->in_use = false;
            openers->all[opener->label] = opener;
        } else {
            openers->bytes -= opener_size(opener);
            fxl_map_remove(&openers->distinct, opener);
        }
    }
    openers->count = kept;
    /* Waiting for this much new data keeps the total cost of sweeps linear. */
    openers->sweep_at = 2 * openers->bytes + places;
}

static struct fxt_string shortened(struct fxt_string text) {
    if (text.length > FXL_LONGEST_OPENER_TEXT) {
        text.length = fxl_utf8_valid_prefix((const uint8_t *)text.text, FXL_LONGEST_OPENER_TEXT);
    }
    return text;
}

/* The key's bytes are the category, the name and the category's length. NULL without memory. */
static struct fxl_opener *opener_of(struct fxl_openers *openers, const struct fxt_record *record) {
    struct fxt_string category = shortened(record->category);
    struct fxt_string name = shortened(record->name);
    uint16_t split = (uint16_t)category.length;
    size_t length = category.length + name.length;
    memcpy(openers->key, category.text, category.length);
    memcpy(openers->key + category.length, name.text, name.length);
    memcpy(openers->key + length, &split, sizeof split);
    struct fxl_map *distinct = &openers->distinct;
    struct fxl_opener *opener = fxl_map_at_bytes(distinct, record->thread.pid, record->thread.tid,
                                                 openers->key, length + sizeof split);
    if (!opener || opener->text) {
        return opener;
    }
    struct fxl_opener **all = openers->count == UINT32_MAX
                                  ? NULL
                                  : fxl_grow(distinct->budget, openers->all, &openers->capacity,
                                             openers->count + 1, sizeof(struct fxl_opener *));
    if (!all) {
        return NULL;
    }
    *opener = (struct fxl_opener){.pid = record->thread.pid,
                                  .tid = record->thread.tid,
                                  .text = (const char *)fxl_map_bytes(distinct, opener).data,
                                  .label = (fxl_label)openers->count,
                                  .category_length = split,
                                  .name_length = (uint16_t)name.length};
    openers->bytes += opener_size(opener);
    openers->all = all;
    all[openers->count++] = opener;
    return opener;
}

fxl_label fxl_remember_opener(struct fxtlint_recovery *recovery) {
    const struct fxt_record *record = &recovery->checker->decoded.record;
    struct fxl_openers *openers = &recovery->openers;
    struct fxl_timeline *timeline = &recovery->checker->timeline;
    unsigned type = record->as.event.type;
    if (type != FXT_EVENT_DURATION_BEGIN && type != FXT_EVENT_ASYNC_BEGIN &&
        type != FXT_EVENT_FLOW_BEGIN) {
        return 0;
    }
    /* Collected events hold labels too, and are not yet paired. */
    if (timeline->order.mode != ORDER_COLLECTING &&
        openers->bytes > FIRST_SWEEP_BYTES + openers->sweep_at) {
        sweep(openers, timeline);
    }
    const struct fxl_opener *opener = opener_of(openers, record);
    if (!opener) {
        fxl_fail_on_timeline(recovery->parser);
        return 0;
    }
    return opener->label;
}
