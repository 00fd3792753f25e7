/* Finds, in a first pass over the events, which entries and exits pair up and nest. */
#ifndef FXL_CTF_RECORDS_PAIRS_H
#define FXL_CTF_RECORDS_PAIRS_H

#include "ctf/records/names.h"

enum {
    CTF_MOST_OPEN_ENTRIES = 4096 /* of a thread; then the older half is given up */
};

/* The entries of one thread that wait for their exits. All zeros is empty. */
struct ctf_stack {
    struct ctf_open_entry *entries;
    size_t count;
    size_t capacity;
    uint64_t latest;
    /* What it takes to undo the latest entry or exit, if its time turns out to be wrong. */
    uint64_t time_before;
    size_t count_before;
    uint64_t latest_number;
};

/* A bit for each entry and exit, in the order of the events. Start with {.arena = ARENA}. */
struct ctf_pairs {
    struct fxl_arena *arena;
    uint8_t *bits;
    size_t capacity;
    uint64_t count;
    uint64_t taken;
};

/* What tells the slices of one stem apart. An exit without one takes any entry. */
struct ctf_label {
    enum ctf_fact kind; /* FACT_ADDRESS, FACT_NUMBER, or FACT_COUNT for none */
    uint64_t value;
};

/* False without memory. */
bool ctf_pairs_add(struct ctf_pairs *pairs, struct ctf_stack *stack, const struct ctf_name *name,
                   struct ctf_label label, uint64_t time);

/* In the second pass: whether the next entry or exit has a partner. */
bool ctf_pairs_take(struct ctf_pairs *pairs);

/* Also in the second pass: the place for the label of the thread's slice at this depth. */
struct ctf_label *ctf_label_at(struct ctf_stack *stack, uint64_t depth);

void ctf_pairs_free(struct ctf_pairs *pairs);

#endif
