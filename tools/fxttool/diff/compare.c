#include "fxttool/diff/diff.h"

#include <stdlib.h>

#include "common/order.h"

static const struct timing absent;

static struct estimate median_of(const struct distribution *durations) {
    return distribution_at(durations, distribution_rank(durations, 50));
}

/* Of n independent durations, the number below the true median has a standard deviation of
 * sqrt(n)/2. So about 95% of the time, that median is within sqrt(n) ranks of the measured one,
 * whatever the distribution. */
static struct estimate range_of_median(const struct distribution *durations) {
    uint64_t rank = distribution_rank(durations, 50);
    uint64_t root = 0;
    while ((root + 1) * (root + 1) <= durations->count) {
        root++;
    }
    return (struct estimate){
        .least = distribution_at(durations, rank - fxl_min(root, rank)).least,
        .most = distribution_at(durations, rank + root).most,
    };
}

static bool passes_limit(const struct limit *limit, uint64_t before, uint64_t after) {
    return after > before && (double)(after - before) * (100 * PER_PERCENT) >
                                 (double)before * (double)limit->increase;
}

/* What a rise of the median past the limit would mean. */
static enum verdict weigh(const struct limit *limit, const struct distribution *before,
                          const struct distribution *after) {
    if (fxl_min(before->count, after->count) < limit->min_count) {
        return VERDICT_FEW;
    }
    if (median_of(before).value < limit->min_ns && median_of(after).value < limit->min_ns) {
        return VERDICT_SHORT;
    }
    return range_of_median(after).least > range_of_median(before).most ? VERDICT_SLOWER
                                                                       : VERDICT_NOISY;
}

static void add_shared(struct diff *diff, const struct timing *before, const struct timing *after) {
    enum verdict verdict = VERDICT_NONE;
    diff->unrelated &= before->kind == TIMING_INSTANT;
    if (diff->limit.given && before->kind != TIMING_INSTANT) {
        verdict = weigh(&diff->limit, &before->durations, &after->durations);
        diff->judged += verdict >= VERDICT_NOISY;
        /* The histogram's error is not held against the new trace. */
        if (!passes_limit(&diff->limit, median_of(&before->durations).most,
                          median_of(&after->durations).least)) {
            verdict = VERDICT_WITHIN;
        }
    }
    diff->changes[diff->count++] = (struct change){before, before, after, verdict};
}

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static int largest_change_first(const void *left, const void *right) {
    const struct change *a = left;
    const struct change *b = right;
    int order = compare_numbers(distance(b->before->durations.total, b->after->durations.total),
                                distance(a->before->durations.total, a->after->durations.total));
    if (order == 0) {
        order = compare_numbers(distance(b->before->durations.count, b->after->durations.count),
                                distance(a->before->durations.count, a->after->durations.count));
    }
    order = order != 0 ? order : compare_bytes(a->named->name, b->named->name);
    return order != 0 ? order : compare_numbers(a->named->kind, b->named->kind);
}

bool diff_compare(struct diff *diff) {
    diff->changes =
        calloc(diff->before->row_count + diff->after->row_count + 1, sizeof *diff->changes);
    if (!diff->changes) {
        return false;
    }
    for (size_t i = 0; i < diff->before->row_count; i++) {
        diff->unrelated |= diff->before->rows[i]->kind != TIMING_INSTANT;
    }
    for (size_t i = 0; i < diff->before->row_count; i++) {
        const struct timing *before = diff->before->rows[i];
        const struct timing *after = timings_find(diff->after, before->kind, before->name);
        if (after) {
            add_shared(diff, before, after);
        } else {
            diff->changes[diff->count++] =
                (struct change){before, before, &absent, VERDICT_REMOVED};
        }
    }
    for (size_t i = 0; i < diff->after->row_count; i++) {
        const struct timing *after = diff->after->rows[i];
        if (!timings_find(diff->before, after->kind, after->name)) {
            diff->changes[diff->count++] = (struct change){after, &absent, after, VERDICT_ADDED};
        }
    }
    for (size_t i = 0; i < diff->count; i++) {
        diff->verdicts[diff->changes[i].verdict]++;
    }
    qsort(diff->changes, diff->count, sizeof *diff->changes, largest_change_first);
    return true;
}
