/* Seeded choices. The mutator needs nothing else of the harness, so other programs can link it. */
#ifndef FUZZ_CHOICES_H
#define FUZZ_CHOICES_H

#include <stdbool.h>
#include <stddef.h>

#include "core/random.h"

struct choices {
    uint64_t state;
};

static inline uint64_t choose_word(struct choices *choices) {
    return fxl_random(&choices->state);
}

static inline size_t choose_below(struct choices *choices, size_t bound) {
    return bound ? (size_t)(choose_word(choices) % bound) : 0;
}

static inline bool choose_one_in(struct choices *choices, size_t bound) {
    return choose_below(choices, bound) == 0;
}

#endif
