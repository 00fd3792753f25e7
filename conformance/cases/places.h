/* The places in a record that hold text or bytes. */
#ifndef CONFORM_PLACES_H
#define CONFORM_PLACES_H

#include "cases/samples.h"

struct place {
    const char *label;
    const char *type;
    const char *key;   /* a key of the type; or "args.name", "args.string" or "args.blob" */
    size_t most;       /* bytes that fit beside the rest of the sample */
    unsigned encoding; /* what makes it an index; 0 if it cannot be one */
};

/* Each ends with an entry without a label. */
extern const struct place text_places[];
extern const struct place payload_places[];

/* A sample with these bytes in the place, which the scenario then needs. */
struct fxt_record sample_with(struct scenario *scenario, const char *type, const char *key,
                              struct fxt_bytes bytes);

#endif
