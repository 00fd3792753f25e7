#include "expectations/breaches.h"

#include <stdlib.h>

#include "common/order.h"

void breaches_start(struct breaches *breaches, uint64_t most_shown, struct fxl_budget *budget) {
    *breaches =
        (struct breaches){.most_shown = most_shown, .tallies = FXL_MAP_OF(struct tally, budget)};
}

void breaches_clear(struct breaches *breaches) {
    struct fxl_budget *budget = breaches->tallies.budget;
    fxl_map_free(&breaches->tallies);
    fxl_release(budget, breaches->kept, breaches->kept_capacity * sizeof *breaches->kept);
    breaches_start(breaches, breaches->most_shown, budget);
}

static bool has_room(const struct breaches *breaches) {
    return breaches->most_shown == 0 || breaches->kept_count < breaches->most_shown;
}

static bool keep(struct breaches *breaches, const struct breach *breach) {
    struct breach *kept =
        fxl_grow(breaches->tallies.budget, breaches->kept, &breaches->kept_capacity,
                 breaches->kept_count + 1, sizeof *kept);
    if (kept != NULL) {
        breaches->kept = kept;
        kept[breaches->kept_count++] = *breach;
    }
    return kept != NULL;
}

bool breaches_add(struct breaches *breaches, const struct breach *breach) {
    struct tally *tally = fxl_map_at(&breaches->tallies, breach->name, 0);
    if (tally == NULL) {
        return false;
    }
    if (tally->count++ == 0 || breach->duration_ns > tally->worst.duration_ns) {
        tally->worst = *breach;
    }
    breaches->count++;
    return !has_room(breaches) || keep(breaches, breach);
}

const struct tally *breaches_tally(const struct breaches *breaches, uint32_t name) {
    return fxl_map_find(&breaches->tallies, name, 0);
}

static int by_offset(const void *left, const void *right) {
    const struct breach *a = left;
    const struct breach *b = right;
    int order = compare_numbers(a->offset, b->offset);
    order = order != 0 ? order : compare_numbers(a->name, b->name);
    return order != 0 ? order : compare_numbers(a->duration_ns, b->duration_ns);
}

static void sort(struct breaches *breaches) {
    if (breaches->kept_count != 0) {
        qsort(breaches->kept, breaches->kept_count, sizeof *breaches->kept, by_offset);
    }
}

bool breaches_choose(struct breaches *breaches) {
    size_t names = breaches->tallies.count;
    size_t room = breaches->kept_count;
    size_t others = 0;
    for (size_t i = 0; i < room && others + names < room; i++) {
        const struct breach *breach = &breaches->kept[i];
        if (breach->offset != breaches_tally(breaches, breach->name)->worst.offset) {
            breaches->kept[others++] = *breach;
        }
    }
    breaches->kept_count = others;
    for (const struct tally *tally = NULL; (tally = fxl_map_next(&breaches->tallies, tally));) {
        if (!keep(breaches, &tally->worst)) {
            return false;
        }
    }
    sort(breaches);
    breaches->kept_count = room;
    return true;
}
