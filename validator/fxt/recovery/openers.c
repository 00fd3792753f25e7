/* Remembers the threads and names of begins, for the ends that recovery may have to add. */
#include "fxt/recovery/state.h"

#include <string.h>

#include "core/map.h"
#include "core/utf8.h"

enum {
    /* So that a category and a name fit one record inline. */
    LONGEST_TEXT = 16000,
    FIRST_BUCKETS = 64,
    FIRST_SWEEP_BYTES = 1 << 16
};

static size_t opener_size(size_t category_length, size_t name_length) {
    return sizeof(struct fxl_opener) + category_length + name_length;
}

void fxl_openers_free(struct fxtlint_recovery *recovery) {
    struct fxl_openers *openers = &recovery->openers;
    struct fxl_budget *budget = &recovery->checker->timeline.budget;
    for (size_t i = 0; i < openers->count; i++) {
        struct fxl_opener *opener = openers->all[i];
        fxl_release(budget, opener, opener_size(opener->category_length, opener->name_length));
    }
    fxl_release(budget, openers->all, openers->capacity * sizeof(struct fxl_opener *));
    fxl_release(budget, openers->buckets, openers->bucket_count * sizeof(struct fxl_opener *));
}

static uint64_t mix_text(uint64_t hash, struct fxt_string text, uint64_t multiplier) {
    for (size_t at = 0; at < text.length; at += FXT_WORD_BYTES) {
        uint64_t word = 0;
        memcpy(&word, text.text + at,
               text.length - at < sizeof word ? text.length - at : sizeof word);
        hash = fxl_mix(hash, word, multiplier);
    }
    return fxl_mix(hash, text.length, multiplier);
}

static void link_opener(struct fxl_openers *openers, struct fxl_opener *opener) {
    struct fxl_opener **bucket = &openers->buckets[opener->hash % openers->bucket_count];
    opener->next_in_bucket = *bucket;
    *bucket = opener;
}

static bool make_room(struct fxl_openers *openers, struct fxl_budget *budget) {
    struct fxl_opener **all = fxl_grow(budget, openers->all, &openers->capacity, openers->count + 1,
                                       sizeof(struct fxl_opener *));
    if (!all) {
        return false;
    }
    openers->all = all;
    if (openers->count < openers->bucket_count) {
        return true;
    }
    fxl_release(budget, openers->buckets, openers->bucket_count * sizeof(struct fxl_opener *));
    size_t bucket_count = 2 * openers->count + FIRST_BUCKETS;
    openers->buckets = fxl_allocate(budget, bucket_count * sizeof(struct fxl_opener *));
    openers->bucket_count = openers->buckets ? bucket_count : 0;
    for (size_t i = 0; openers->buckets && i < openers->count; i++) {
        link_opener(openers, all[i]);
    }
    return openers->buckets != NULL;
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
    for (size_t i = 0; i < timeline->track_count; i++) {
        struct fxl_track *track = timeline->tracks[i];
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
    memset(openers->buckets, 0, openers->bucket_count * sizeof(struct fxl_opener *));
    for (size_t i = 0; i < openers->count; i++) {
        struct fxl_opener *opener = openers->all[i];
        size_t size = opener_size(opener->category_length, opener->name_length);
        if (opener->in_use) {
            opener->in_use = false;
            openers->all[opener->label] = opener;
            link_opener(openers, opener);
        } else {
            openers->bytes -= size;
            fxl_release(&timeline->budget, opener, size);
        }
    }
    openers->count = kept;
    /* The next one waits until as much is new as this one had to look at. */
    openers->sweep_at = 2 * openers->bytes + places + openers->bucket_count;
}

static struct fxt_string shortened(struct fxt_string text) {
    if (text.length > LONGEST_TEXT) {
        text.length = fxl_utf8_valid_prefix((const uint8_t *)text.text, LONGEST_TEXT);
    }
    return text;
}

static bool is_same(const struct fxl_opener *opener, const struct fxt_thread *thread,
                    struct fxt_string category, struct fxt_string name) {
    return opener->pid == thread->pid && opener->tid == thread->tid &&
           opener->category_length == category.length && opener->name_length == name.length &&
           memcmp(opener->text, category.text, category.length) == 0 &&
           memcmp(opener->text + category.length, name.text, name.length) == 0;
}

fxl_label fxl_remember_opener(struct fxtlint_recovery *recovery) {
    const struct fxt_record *record = &recovery->checker->decoded.record;
    struct fxl_openers *openers = &recovery->openers;
    struct fxl_timeline *timeline = &recovery->checker->timeline;
    struct fxl_budget *budget = &timeline->budget;
    unsigned type = record->as.event.type;
    if (type != FXT_EVENT_DURATION_BEGIN && type != FXT_EVENT_ASYNC_BEGIN &&
        type != FXT_EVENT_FLOW_BEGIN) {
        return 0;
    }
    /* Collected events hold labels too, and are not yet paired. */
    if (timeline->mode != TIMELINE_COLLECTING && openers->buckets &&
        openers->bytes > FIRST_SWEEP_BYTES + openers->sweep_at) {
        sweep(openers, timeline);
    }
    struct fxt_string category = shortened(record->category);
    struct fxt_string name = shortened(record->name);
    uint64_t multiplier = openers->multiplier;
    uint64_t hash =
        fxl_mix(fxl_mix(0, record->thread.pid, multiplier), record->thread.tid, multiplier);
    hash = mix_text(mix_text(hash, category, multiplier), name, multiplier);
    struct fxl_opener *opener =
        openers->buckets ? openers->buckets[hash % openers->bucket_count] : NULL;
    while (opener && !is_same(opener, &record->thread, category, name)) {
        opener = opener->next_in_bucket;
    }
    if (opener) {
        return opener->label;
    }
    if (openers->count < UINT32_MAX && make_room(openers, budget)) {
        opener = fxl_allocate(budget, opener_size(category.length, name.length));
    }
    if (!opener) {
        fxl_fail_on_timeline(recovery->parser);
        return 0;
    }
    *opener = (struct fxl_opener){.hash = hash,
                                  .pid = record->thread.pid,
                                  .tid = record->thread.tid,
                                  .label = (fxl_label)openers->count,
                                  .category_length = category.length,
                                  .name_length = name.length};
    openers->bytes += opener_size(category.length, name.length);
    memcpy(opener->text, category.text, category.length);
    memcpy(opener->text + category.length, name.text, name.length);
    openers->all[openers->count++] = opener;
    link_opener(openers, opener);
    return opener->label;
}
