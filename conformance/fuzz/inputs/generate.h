/* Makes inputs. None comes from the fixed cases. */
#ifndef CONFORM_FUZZ_GENERATE_H
#define CONFORM_FUZZ_GENERATE_H

#include "fuzz/inputs/composer.h"

enum origin_of_input {
    GENERATED,
    MUTATED,
    DAMAGED,
    ORIGIN_COUNT
};

struct recipe {
    uint64_t seed;
    uint64_t avoided; /* features; a mutation may still bring one in */
    bool is_long;
    struct fxt_bytes own_trace; /* one of the user's to start from, or empty */
};

/* The same recipe and declaration give the same input. `owner` is a new scenario, for its side,
 * declaration and memory. */
enum origin_of_input generate_input(struct scenario *owner, struct recipe recipe,
                                    struct fxt_text_buffer *input);

/* The parts of that, each in a file of its own. */
void compose_short(struct composer *composer, size_t turns);
void compose_long(struct composer *composer);
void mutate_input(struct dice *dice, struct fxt_text_buffer *input);
void damage_input(struct dice *dice, struct fxt_text_buffer *input);

#endif
