/* The accept path: passes over events that are certainly clean, and stops at anything else. It
 * never reports; the reference parser takes the record at which it stops. */
#ifndef FXL_FXT_ACCEPT_H
#define FXL_FXT_ACCEPT_H

#include "fxt/timeline.h"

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

/* Feeds the events to the timeline, exactly as the reference parser would. */
struct fxl_accepted fxl_accept(struct fxl_timeline *timeline, const struct fxl_accept_input *input);

#endif
