/* Any number of durations in bounded memory, from which one of any rank can be read. */
#ifndef TOOLS_FXTTOOL_DISTRIBUTION_H
#define TOOLS_FXTTOOL_DISTRIBUTION_H

#include "core/compiler.h"
#include "core/memory.h"

enum {
    /* Up to this many durations are kept as they are. More go into a histogram. */
    DISTRIBUTION_EXACT = 256,
    /* Each power of two has 2^6 buckets, so a bucket's middle is within 1/128 of all in it. */
    BUCKET_BITS = 6
};

/* Start with zeros. */
struct distribution {
    uint64_t count;
    uint64_t total; /* stops at UINT64_MAX */
    uint64_t min;
    uint64_t max;
    uint64_t *cells; /* the durations, or the counts of the buckets */
    size_t room;     /* for durations; 0 in a histogram */
    uint32_t first_bucket;
    uint32_t bucket_count; /* 0 while the durations are kept */
};

/* A duration, and what is certain about it. */
struct estimate {
    uint64_t value;
    uint64_t least;
    uint64_t most;
};

static inline uint64_t add_up_to_max(uint64_t sum, uint64_t term) {
    return sum + term < sum ? UINT64_MAX : sum + term;
}

static inline uint32_t bucket_of(uint64_t duration) {
    uint32_t shift = 63 - BUCKET_BITS - (uint32_t)__builtin_clzll(duration | 1U << BUCKET_BITS);
    return (shift << BUCKET_BITS) + (uint32_t)(duration >> shift);
}

/* For distribution_add, where the cells have no place for the duration. */
bool distribution_store(struct distribution *distribution, uint64_t duration,
                        struct fxl_budget *budget);

/* False without memory. */
static inline bool distribution_add(struct distribution *distribution, uint64_t duration,
                                    struct fxl_budget *budget) {
    uint32_t place = bucket_of(duration) - distribution->first_bucket;
    if (FXL_LIKELY(place < distribution->bucket_count)) {
        distribution->cells[place]++;
    } else if (distribution->count < distribution->room) {
        distribution->cells[distribution->count] = duration;
    } else if (!distribution_store(distribution, duration, budget)) {
        return false;
    }
    distribution->count++;
    distribution->total = add_up_to_max(distribution->total, duration);
    distribution->min = duration < distribution->min ? duration : distribution->min;
    distribution->max = duration > distribution->max ? duration : distribution->max;
    return true;
}

/* Rank 1 is the shortest. A rank past either end gives that end, and no durations give zeros. */
struct estimate distribution_at(const struct distribution *distribution, uint64_t rank);

/* The rank of the shortest duration that this share of them does not exceed. */
uint64_t distribution_rank(const struct distribution *distribution, unsigned percent);

uint64_t distribution_percentile(const struct distribution *distribution, unsigned percent);

/* Leaves it empty. */
void distribution_free(struct distribution *distribution, struct fxl_budget *budget);

#endif
