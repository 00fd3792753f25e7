/* libFuzzer calls these in place of its own mutations if a target has them. */
#include <string.h>

#include "mutator/mutator.h"

/* Weak, since the shared library is also loaded by programs without libFuzzer. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t max_size, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    /* Only the engine's own mutations use the dictionary. */
    return seed % 3 == 0 && LLVMFuzzerMutate
               ? LLVMFuzzerMutate(data, size, max_size)
               : mutate_trace(data, size, max_size, (struct fxt_bytes){0}, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t max_size, unsigned seed) {
    size_t size = first_size < max_size ? first_size : max_size;
    if (size == 0) {
        return 0;
    }
    memcpy(out, first, size);
    return mutate_trace(out, size, max_size, (struct fxt_bytes){second, second_size}, seed);
}
