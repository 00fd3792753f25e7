/* What an archive holds of one mock's events, and whether a transcript keeps the rules. */
#ifndef FXM_TESTS_TALLY_H
#define FXM_TESTS_TALLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tally {
    bool is_framed;  /* the magic, then records whose sizes lead to the end */
    bool is_ordered; /* each serial number is higher than the last */
    uint64_t events;
    uint64_t first;
    uint64_t last;
    uint64_t declarations;
    uint64_t buffer_full_events;
    uint64_t others; /* records in its sections that are neither events nor definitions */
};

/* Counts the sections of the providers of this name. */
struct tally tally(const uint8_t *archive, size_t length, const char *name);

/* The id of the first rule that one provider's entries break, or NULL. A death breaks none. */
const char *broken_rule(const uint8_t *transcript, size_t length, uint32_t provider);

#endif
