/* The library for AFL_CUSTOM_MUTATOR_LIBRARY. AFL++ runs its own mutations as well. */
#include <stdlib.h>
#include <string.h>

#include "harness/choices.h"
#include "mutator/mutator.h"

struct afl_mutator {
    struct choices seeds;
    uint8_t trace[1 << 20];
};

void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, const uint8_t *data, size_t size, uint8_t **out,
                       const uint8_t *donor, size_t donor_size, size_t max_size);
void afl_custom_deinit(void *state);

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    struct afl_mutator *mutator = malloc(sizeof *mutator);
    if (mutator) {
        mutator->seeds = (struct choices){seed};
    }
    return mutator;
}

size_t afl_custom_fuzz(void *state, const uint8_t *data, size_t size, uint8_t **out,
                       const uint8_t *donor, size_t donor_size, size_t max_size) {
    struct afl_mutator *mutator = state;
    size_t capacity = max_size < sizeof mutator->trace ? max_size : sizeof mutator->trace;
    size = size < capacity ? size : capacity;
    *out = memcpy(mutator->trace, data, size);
    return mutate_trace(mutator->trace, size, capacity,
                        (struct fxt_bytes){donor, donor ? donor_size : 0},
                        choose_word(&mutator->seeds));
}

void afl_custom_deinit(void *state) {
    free(state);
}
