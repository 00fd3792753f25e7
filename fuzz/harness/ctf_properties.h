/* What holds for CTF, whichever language its metadata has. */
#ifndef FUZZ_CTF_PROPERTIES_H
#define FUZZ_CTF_PROPERTIES_H

#include "ctf/schema.h"
#include "ctf/tests/generator.h"
#include "harness/harness.h"

/* Checks all that the decoder takes on trust, and adds the facts of each field to `layout`. */
void check_ctf_schema(const struct ctf_schema *schema, struct fxt_text_buffer *layout);

/* The input is metadata, a NUL and a stream. */
void check_ctf_trace(struct fxt_bytes input, struct choices *choices);

/* The input is the seed of a random trace in two bytes, and then edits to its stream in four bytes
 * each. */
typedef void ctf_generate_fn(struct ctf_generated *trace, uint64_t seed, size_t event_count);
void check_generated_ctf(struct fxt_bytes input, ctf_generate_fn *generate,
                         struct choices *choices);

#endif
