/* Drops runs of pieces, from all of them down to single ones. A run leaves behind what later pieces
 * need from it, so that a trial does not fail for want of a definition. */
#include <limits.h>
#include <string.h>

#include "core/map.h"
#include "format/layout.h"
#include "fxttool/reduce/reduce.h"

/* Pieces are numbered from 1, so that 0 is none. */
struct definition {
    size_t piece;
    size_t section; /* the provider info or section record that it comes under */
};

struct provider {
    size_t info;
    struct definition rate;
};

struct sweep {
    const struct trace *trace;
    bool keeps_context;
    size_t first; /* the run */
    size_t last;
    uint8_t *spared; /* a bit for each piece of the run */

    size_t magic;
    size_t section;
    uint64_t provider_id; /* past 32 bits before the first provider */
    struct provider *provider;
    struct fxl_map providers;
    struct fxl_map definitions; /* those of the run that are in force and not yet spared */
};

static bool is_in_run(const struct sweep *sweep, size_t piece) {
    return piece >= sweep->first && piece <= sweep->last;
}

static void spare(struct sweep *sweep, size_t piece) {
    if (is_in_run(sweep, piece)) {
        size_t bit = piece - sweep->first;
        sweep->spared[bit / CHAR_BIT] |= (uint8_t)(1U << bit % CHAR_BIT);
    }
}

static void spare_context(struct sweep *sweep, size_t piece) {
    spare(sweep, sweep->keeps_context ? piece : 0);
}

static bool is_kept(const struct sweep *sweep, size_t piece) {
    size_t bit = piece - sweep->first;
    return !is_in_run(sweep, piece) || (sweep->spared[bit / CHAR_BIT] >> bit % CHAR_BIT & 1);
}

static bool enter_provider(struct sweep *sweep, uint64_t id, size_t section) {
    sweep->provider_id = id;
    sweep->section = section;
    sweep->provider = fxl_map_at(&sweep->providers, id, 0);
    return sweep->provider != NULL;
}

static bool define(struct sweep *sweep, uint64_t reference, size_t piece) {
    struct definition *definition = NULL;
    if (!is_kept(sweep, piece)) {
        definition = fxl_map_at(&sweep->definitions, sweep->provider_id, reference);
        if (definition) {
            *definition = (struct definition){piece, sweep->section};
        }
        return definition != NULL;
    }
    definition = fxl_map_find(&sweep->definitions, sweep->provider_id, reference);
    if (definition) {
        fxl_map_remove(&sweep->definitions, definition);
    }
    return true;
}

static bool take_effect(struct sweep *sweep, uint64_t header, size_t piece) {
    switch (fxl_kind_of(header)) {
    case FXT_KIND_MAGIC:
        sweep->magic = sweep->magic ? sweep->magic : piece;
        return true;
    case FXT_KIND_PROVIDER_INFO:
        if (!enter_provider(sweep, fxt_field_get(header, FXT_F_PROVIDER_ID), piece)) {
            return false;
        }
        sweep->provider->info = piece;
        return true;
    case FXT_KIND_PROVIDER_SECTION:
        return enter_provider(sweep, fxt_field_get(header, FXT_F_PROVIDER_ID), piece);
    case FXT_KIND_INITIALIZATION:
        sweep->provider->rate = (struct definition){piece, sweep->section};
        return true;
    case FXT_KIND_STRING:
        return define(sweep, fxt_field_get(header, FXT_F_STRING_INDEX), piece);
    case FXT_KIND_THREAD:
        return define(sweep, fxt_field_get(header, FXT_F_THREAD_INDEX) | THREAD_REFERENCE, piece);
    default:
        return true;
    }
}

static void spare_needs(struct sweep *sweep, struct piece piece) {
    spare_context(sweep, sweep->magic);
    spare_context(sweep, sweep->section);
    spare_context(sweep, sweep->provider->info);
    spare_context(sweep, sweep->provider->rate.piece);
    spare_context(sweep, sweep->provider->rate.section);
    if (sweep->definitions.count == 0) {
        return;
    }
    struct anatomy anatomy;
    dissect(sweep->trace, piece, &anatomy);
    for (size_t i = 0; i < anatomy.reference_count; i++) {
        struct definition *definition =
            fxl_map_find(&sweep->definitions, sweep->provider_id, anatomy.references[i]);
        if (definition) {
            spare(sweep, definition->piece);
            spare_context(sweep, definition->section);
            fxl_map_remove(&sweep->definitions, definition);
        }
    }
}

static bool mark_spared(struct sweep *sweep) {
    const struct trace *trace = sweep->trace;
    bool ok = enter_provider(sweep, UINT64_MAX, 0);
    for (size_t at = 0, number = 1; ok && at < trace->length; number++) {
        struct piece piece = trace_piece(trace, at);
        at += piece.length;
        if (trace->anchor >= piece.at && trace->anchor < at) {
            spare(sweep, number);
        }
        ok = !piece.is_record || take_effect(sweep, trace_word(trace, piece.at), number);
        if (ok && number >= sweep->first && is_kept(sweep, number)) {
            spare_needs(sweep, piece);
        }
    }
    return ok;
}

/* Returns the length of what is kept. Without a candidate, it only measures. */
static size_t copy_kept(const struct sweep *sweep, struct trace *candidate) {
    const struct trace *trace = sweep->trace;
    size_t length = 0;
    for (size_t at = 0, number = 1; at < trace->length; number++) {
        size_t size = number > sweep->last ? trace->length - at : trace_piece(trace, at).length;
        if (is_kept(sweep, number) && candidate) {
            memcpy(candidate->bytes + length, trace->bytes + at, size);
            if (trace->anchor >= at && trace->anchor - at < size) {
                candidate->anchor = trace->anchor - at + length;
            }
        }
        length += is_kept(sweep, number) ? size : 0;
        at += size;
    }
    return length;
}

static void drop_run(struct reduction *reduction, size_t first, size_t last, bool keeps_context) {
    struct fxl_budget *budget = &reduction->budget;
    size_t bitmap_bytes = (last - first) / CHAR_BIT + 1;
    struct sweep sweep = {.trace = &reduction->best,
                          .keeps_context = keeps_context,
                          .first = first,
                          .last = last,
                          .spared = fxl_allocate(budget, bitmap_bytes),
                          .providers = FXL_MAP_OF(struct provider, budget),
                          .definitions = FXL_MAP_OF(struct definition, budget)};
    if (!sweep.spared) {
        trial_no_memory(reduction);
        return;
    }
    if (mark_spared(&sweep)) {
        size_t length = copy_kept(&sweep, NULL);
        struct trace candidate;
        if (length < reduction->best.length && trial_begin(reduction, &candidate, length)) {
            copy_kept(&sweep, &candidate);
            trial_end(reduction, &candidate);
        }
    } else {
        trial_no_memory(reduction);
    }
    fxl_map_free(&sweep.providers);
    fxl_map_free(&sweep.definitions);
    fxl_release(budget, sweep.spared, bitmap_bytes);
}

static size_t piece_count(const struct trace *trace) {
    return trace->records + trace->gap_count;
}

/* From the end, so that a definition has lost its users by the time that its turn comes. */
void drop_records(struct reduction *reduction, bool keeps_context) {
    for (size_t width = piece_count(&reduction->best); width > 0;) {
        for (size_t last = piece_count(&reduction->best); last > 0 && goes_on(reduction);) {
            size_t before = last > width ? last - width : 0;
            drop_run(reduction, before + 1, last, keeps_context);
            last = before;
        }
        size_t count = piece_count(&reduction->best);
        width = width < count ? width : count;
        width = width > 1 ? width - width / 2 : 0;
    }
}
