/* Puts records into a script, with the providers and definitions that they need. */
#ifndef CONFORM_FUZZ_COMPOSER_H
#define CONFORM_FUZZ_COMPOSER_H

#include "fuzz/inputs/values.h"

/* The indexes that a provider has defined. What they stand for is the reference's to say. */
struct indexes {
    uint16_t *items;
    size_t count;
};

struct known_provider {
    uint32_t id;
    uint64_t last_time; /* the latest that can be converted to nanoseconds */
    struct indexes strings;
    struct indexes threads;
};

struct composer {
    struct dice dice;
    struct script script;
    struct known_provider *providers;
    size_t provider_count;
    size_t current;
    uint64_t clock;
    uint64_t index_seed; /* providers draw alike, so that their indexes collide */
    struct fxt_record previous;
};

/* Puts the start of a trace, and forgets the providers of the one before. */
void compose_start(struct composer *composer);
void compose_provider(struct composer *composer);
/* Returns to one of the providers so far. */
void compose_return(struct composer *composer);

/* Puts the record as it is. */
void compose_plainly(struct composer *composer, struct fxt_record record);
/* For a reader, first chooses its references and defines them. Leaves out what does not fit,
 * unless it is for a writer that may be pressed past its limits. */
void compose(struct composer *composer, struct fxt_record record);

/* A record of this type, with arguments, at the next time. */
struct fxt_record draw_typed_record(struct composer *composer, const char *type);
uint64_t draw_time(struct composer *composer);

#endif
