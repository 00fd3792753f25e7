#include <fxtfuzz/mutator.h>

#include "mutator/mutator.h"

size_t fxtfuzz_mutate(uint8_t *data, size_t size, size_t max_size, uint64_t seed) {
    return mutate_trace(data, size, max_size, (struct fxt_bytes){0}, seed);
}
