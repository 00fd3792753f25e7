/* Every place for text or bytes, as the table of keys gives them. */
#ifndef CONFORM_SLOTS_H
#define CONFORM_SLOTS_H

#include "cases/catalog.h"
#include "cases/mixture.h"
#include "cases/places.h"

enum {
    MAX_SLOTS = 8
};

struct slot {
    const char *label;
    const char *key; /* as in struct place */
    bool is_text;
    bool is_reference;
    uint64_t most; /* bytes that its length field holds */
};

struct slots {
    struct slot items[MAX_SLOTS];
    size_t count;
};

/* Those of arguments are left out for events that hold them as another type does. */
struct slots slots_of(const char *type);
struct slot slot_named(const char *type, const char *key);

/* A sample of the case's type with the string, reference and all, at the case's key. For
 * "args.name", a `variant` other than 0 is the argument's type plus 1. */
struct fxt_record sample_for(struct scenario *scenario, const struct test_case *test,
                             struct fxt_string string);

/* Empties every string and payload. */
void clear_slots(struct fxt_record *record);

#endif
