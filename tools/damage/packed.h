/* A source in several gzip members or zstd frames, and damage inside one of them. */
#ifndef TOOLS_DAMAGE_PACKED_H
#define TOOLS_DAMAGE_PACKED_H

#include "damage/damaged.h"

enum {
    MEMBERS = 12
};

struct packed {
    struct fxt_text_buffer bytes;
    size_t starts[MEMBERS + 1];
};

/* `suffix` is ".gz" or ".zst". Returns NULL, or why this build cannot. Free `bytes.data`. */
const char *pack(struct packed *packed, const struct source *source, const char *suffix);

/* Replaces `stored` with the packed bytes, of which one member has a flipped bit or a few bytes
 * zeroed, overwritten, added or lost. Marks what that member holds in `damaged`, which is still
 * whole. */
void harm_member(const struct packed *packed, uint64_t *seed, struct damaged *damaged,
                 struct fxt_text_buffer *stored);

#endif
