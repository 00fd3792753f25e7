/* Replaces texts, payloads and undecoded bytes with filler: all at once, and then by halves, down
 * to the bytes that the failure needs. Equal texts change together and different ones stay
 * different, since many failures depend on that. */
#include <stdlib.h>
#include <string.h>

#include "core/map.h"
#include "fxttool/reduce/reduce.h"

enum {
    LETTERS = 26,
    FILLER = 'x' - 'a',
    /* Halving stops at this share of a long text, which bounds the trials for it. */
    SMALLEST_SHARE = 256
};

struct run {
    enum part_kind kind;
    bool is_padding;
    size_t at;
    size_t length;
    size_t group; /* the same for equal bytes */
};

struct runs {
    struct reduction *reduction;
    struct run *items;
    size_t count;
    size_t capacity;
    struct fxl_map groups;
};

/* What one trial fills: these bytes of each run in these groups. No end is included. */
struct share {
    size_t first_group;
    size_t end_group;
    size_t first_byte;
    size_t end_byte;
};

/* All 'x', but for the group's number in the last letters. */
static uint8_t filler_at(const struct run *run, size_t index) {
    size_t number = run->group;
    for (size_t i = index + 1; i < run->length && number > 0; i++) {
        number /= LETTERS;
    }
    return run->is_padding ? 0 : (uint8_t)('a' + (FILLER + number) % LETTERS);
}

static bool add_run(struct runs *runs, struct run run) {
    if (run.length == 0) {
        return true;
    }
    size_t *group = fxl_map_at_bytes(&runs->groups, run.is_padding, 0,
                                     runs->reduction->best.bytes + run.at, run.length);
    struct run *items = group ? fxl_grow(&runs->reduction->budget, runs->items, &runs->capacity,
                                         runs->count + 1, sizeof *items)
                              : NULL;
    if (!items) {
        return false;
    }
    *group = *group ? *group : runs->groups.count;
    run.group = *group - 1;
    runs->items = items;
    items[runs->count++] = run;
    return true;
}

static bool add_part(struct runs *runs, const struct part *part) {
    if (part->kind == PART_ARGUMENT || part->kind == PART_FRAMES) {
        return true;
    }
    size_t padding = part->kind == PART_UNDECODED ? 0 : -part->length % FXT_WORD_BYTES;
    return add_run(runs, (struct run){part->kind, false, part->at, part->length, 0}) &&
           add_run(runs, (struct run){PART_UNDECODED, true, part->at + part->length, padding, 0});
}

static bool collect(struct runs *runs) {
    const struct trace *trace = &runs->reduction->best;
    bool ok = true;
    for (size_t at = 0; ok && at < trace->length;) {
        struct piece piece = trace_piece(trace, at);
        struct anatomy anatomy;
        dissect(trace, piece, &anatomy);
        for (size_t i = 0; ok && i < anatomy.part_count; i++) {
            ok = add_part(runs, &anatomy.parts[i]);
        }
        at += piece.length;
    }
    return ok;
}

/* Returns whether the share is filler now. The header that a framing error is about stays: as
 * filler it could break the same rule, but would no longer show the writer's mistake. */
static bool fill(struct runs *runs, struct share share) {
    struct reduction *reduction = runs->reduction;
    const struct trace *best = &reduction->best;
    struct trace candidate;
    if (!trial_begin(reduction, &candidate, best->length)) {
        return false;
    }
    memcpy(candidate.bytes, best->bytes, best->length);
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        if (run->group < share.first_group || run->group >= share.end_group) {
            continue;
        }
        for (size_t i = share.first_byte; i < share.end_byte && i < run->length; i++) {
            if (run->at != best->anchor || i >= FXT_WORD_BYTES) {
                candidate.bytes[run->at + i] = filler_at(run, i);
            }
        }
    }
    if (memcmp(candidate.bytes, best->bytes, best->length) == 0) {
        trace_free(&candidate, &reduction->budget);
        return true;
    }
    return trial_end(reduction, &candidate);
}

static size_t group_length(const struct runs *runs, size_t group) {
    const struct run *run = runs->items;
    while (run->group != group) {
        run++;
    }
    return run->length;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the share */
static void fill_by_halves(struct runs *runs, struct share share) {
    if (fill(runs, share) || !goes_on(runs->reduction)) {
        return;
    }
    struct share second = share;
    if (share.end_group - share.first_group > 1) {
        share.end_group = second.first_group = (share.first_group + share.end_group) / 2;
    } else {
        size_t length = group_length(runs, share.first_group);
        size_t width = (share.end_byte < length ? share.end_byte : length) - share.first_byte;
        if (width <= 1 || width <= length / SMALLEST_SHARE) {
            return;
        }
        share.end_byte = second.first_byte = share.first_byte + width / 2;
    }
    fill_by_halves(runs, share);
    fill_by_halves(runs, second);
}

/* From the run's first byte that is no filler to its last. */
static bool add_leftover(struct reduction *reduction, const struct run *run) {
    const uint8_t *bytes = reduction->best.bytes + run->at;
    size_t first = 0;
    size_t end = run->length;
    while (first < end && bytes[first] == filler_at(run, first)) {
        first++;
    }
    while (first < end && bytes[end - 1] == filler_at(run, end - 1)) {
        end--;
    }
    if (first == end) {
        return true;
    }
    struct leftover *items =
        fxl_grow(&reduction->budget, reduction->leftovers, &reduction->leftover_capacity,
                 reduction->leftover_count + 1, sizeof *items);
    if (items) {
        reduction->leftovers = items;
        items[reduction->leftover_count++] =
            (struct leftover){run->kind, run->at + first, end - first};
    }
    return items != NULL;
}

void anonymize(struct reduction *reduction) {
    struct runs runs = {.reduction = reduction, .groups = FXL_MAP_OF(size_t, &reduction->budget)};
    bool ok = collect(&runs);
    if (ok && runs.count > 0) {
        fill_by_halves(&runs, (struct share){0, runs.groups.count, 0, SIZE_MAX});
    }
    for (size_t i = 0; ok && i < runs.count; i++) {
        ok = add_leftover(reduction, &runs.items[i]);
    }
    if (!ok) {
        trial_no_memory(reduction);
    }
    fxl_map_free(&runs.groups);
    free(runs.items);
}
