/* The accept path: passes over events that are certainly clean, and stops at anything else. It
 * never reports; the reference parser takes the record at which it stops. */
#ifndef FXL_FXT_ACCEPT_H
#define FXL_FXT_ACCEPT_H

#include "fxt/timeline/timeline.h"

enum {
    FXL_SHORT_TEXT_BYTES = 32,
    /* The checks read this far past an event before they hold it against its size: two words, a
     * thread, two short strings, and four arguments with two each. */
    FXL_ACCEPT_SLACK = 32 + 2 * FXL_SHORT_TEXT_BYTES + 4 * (8 + 2 * FXL_SHORT_TEXT_BYTES),
    FXL_ACCEPT_TAIL = 1024,
    FXL_LISTED_REFERENCES = 512
};

struct fxl_accepted {
    size_t bytes;
    uint64_t records;
    size_t last; /* where the last of them starts */
};

struct fxl_accept_input {
    const uint8_t *bytes;
    size_t length;
    uint64_t offset;
    bool big_endian;
    bool notes; /* a dialect is a finding too */
};

/* Starts as zeros. */
struct fxl_acceptor {
    bool all_clean; /* in a second pass: the first found no fault in any record */

    /* Of the present call. */
    const uint8_t *end;           /* the slack follows it */
    uint64_t offset_less_address; /* turns a byte's address into its offset */
    uint64_t last_safe_tick;
    fxl_label provider_label;
    bool notes;
    uint64_t records;
    const uint8_t *last;
    const uint8_t *event_end; /* by its size, of the event being checked */

    /* The string references that were found defined, while this provider kept its tables. */
    const struct fxl_provider *provider;
    uint64_t clearings;
    bool known[UINT16_MAX + 1];
    uint16_t learned[FXL_LISTED_REFERENCES]; /* the same as a list while few, to forget them fast */
    size_t learned_count;

    /* The end of an input has no slack, so it is checked in a copy. */
    uint8_t tail[FXL_ACCEPT_TAIL + FXL_ACCEPT_SLACK];
};

/* Feeds the events to the timeline, exactly as the reference parser would. */
struct fxl_accepted fxl_accept(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                               const struct fxl_accept_input *input);

/* The variants of events.h. Each returns where it stopped, having counted what it passed. */
const uint8_t *fxl_skip_big_endian_events(struct fxl_acceptor *acceptor,
                                          struct fxl_timeline *timeline, const uint8_t *at);
const uint8_t *fxl_skip_little_endian_events(struct fxl_acceptor *acceptor,
                                             struct fxl_timeline *timeline, const uint8_t *at);

#ifdef __x86_64__
#define FXL_HAVE_AVX2_PATH
bool fxl_has_avx2(void);
const uint8_t *fxl_skip_events_with_avx2(struct fxl_acceptor *acceptor,
                                         struct fxl_timeline *timeline, const uint8_t *at);
#endif

#endif
