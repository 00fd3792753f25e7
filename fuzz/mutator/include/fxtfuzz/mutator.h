/* Mutations that know FXT's records and fields.
 *
 * libFuzzer and AFL++ find their hooks in this library by themselves. This function is for an
 * engine that takes a callback. */
#ifndef FXTFUZZ_MUTATOR_H
#define FXTFUZZ_MUTATOR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes the `size` bytes at `data`, which need not be a trace, and returns their new size, at
 * most `max_size`. `data` has room for the greater of the two. Only one thread may call at a time.
 */
size_t fxtfuzz_mutate(uint8_t *data, size_t size, size_t max_size, uint64_t seed);

#ifdef __cplusplus
}
#endif

#endif
