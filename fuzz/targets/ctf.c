/* The decoder of CTF streams.
 *
 * An input that starts with "/" is metadata, a NUL and a stream. Any other is the seed of a random
 * trace in two bytes, and then edits to its stream in four bytes each. */
#include "harness/ctf_properties.h"

void check_input(struct fxt_bytes input, struct choices *choices) {
    if (input.length > 0 && input.data[0] == '/') {
        check_ctf_trace(input, choices);
    } else {
        check_generated_ctf(input, ctf_generate, choices);
    }
}
