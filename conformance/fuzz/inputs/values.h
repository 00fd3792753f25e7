/* Numbers, texts and payloads for one input. Many repeat an earlier one, or nearly do: that is
 * where tables and caches go wrong. */
#ifndef CONFORM_FUZZ_VALUES_H
#define CONFORM_FUZZ_VALUES_H

#include "fuzz/inputs/feature.h"

enum {
    REMEMBERED = 8
};

struct dice {
    uint64_t state;
    uint64_t features; /* those that this input may have */
    struct scenario *owner;
    uint64_t numbers[REMEMBERED];
    struct fxt_bytes texts[REMEMBERED];
    size_t number_count;
    size_t text_count;
};

/* `bound` is at least 1. */
size_t roll(struct dice *dice, size_t bound);

static inline bool one_in(struct dice *dice, size_t bound) {
    return roll(dice, bound) == 0;
}

static inline bool may_have(const struct dice *dice, unsigned feature) {
    return (dice->features & FEATURE(feature)) != 0;
}

/* Now and then, if the input may have the feature. */
static inline bool tries(struct dice *dice, unsigned feature, size_t bound) {
    return may_have(dice, feature) && one_in(dice, bound);
}

/* One member of a set that is not empty. */
unsigned draw_feature(struct dice *dice, uint64_t set);

/* Up to `most`. Each order of magnitude is as likely as another, and its edges more so. */
uint64_t roll_magnitude(struct dice *dice, uint64_t most);

/* `max` is one less than a power of two. */
uint64_t roll_number(struct dice *dice, uint64_t max);

struct fxt_bytes draw_text(struct dice *dice, size_t most);
struct fxt_bytes text_of_length(struct dice *dice, size_t length);
struct fxt_bytes bytes_of_length(struct dice *dice, size_t length);

/* A value that the key can hold. */
struct value draw_value(struct dice *dice, const struct text_key *key);

#endif
