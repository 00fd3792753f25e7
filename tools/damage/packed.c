#include "damage/packed.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/compress.h"
#include "damage/foreign.h"
#include "support/trace.h"

enum {
    SIGNATURE_BYTES = 4,
    MOST_HARMED_BYTES = 512
};

/* Members end at any byte, as they do when a writer flushes a full buffer. */
static size_t plain_start(size_t length, size_t member) {
    return (size_t)((uint64_t)length * member / MEMBERS);
}

const char *pack(struct packed *packed, const struct source *source, const char *suffix) {
    const struct compression *compression = compression_for(suffix);
    if (compression->refusal) {
        return compression->refusal;
    }
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    packed->starts[0] = 0;
    for (size_t i = 0; i < MEMBERS; i++) {
        size_t from = plain_start(source->bytes.length, i);
        size_t end = plain_start(source->bytes.length, i + 1);
        void *state = compression->create();
        if (!stream || !state ||
            !compression->put(state, stream, source->bytes.data + from, end - from, true) ||
            fflush(stream) != 0) {
            abort();
        }
        compression->destroy(state);
        packed->starts[i + 1] = length;
    }
    fclose(stream);
    packed->bytes = (struct fxt_text_buffer){(uint8_t *)bytes, length, length};
    return NULL;
}

void harm_member(const struct packed *packed, uint64_t *seed, struct damaged *damaged,
                 struct fxt_text_buffer *stored) {
    size_t member = random_below(seed, MEMBERS);
    /* Without its first bytes, the file would not be a compressed one. */
    size_t first = member == 0 ? SIGNATURE_BYTES : packed->starts[member];
    size_t end = packed->starts[member + 1];
    size_t at = first + random_below(seed, end - first);
    size_t length =
        1 + random_below(seed, end - at < MOST_HARMED_BYTES ? end - at : MOST_HARMED_BYTES);
    stored->length = 0;
    append(stored, packed->bytes.data, at);
    if (random_below(seed, 2)) {
        uint8_t flipped = (uint8_t)(packed->bytes.data[at] ^ 1U << random_below(seed, 8));
        append(stored, &flipped, 1);
        length = 1;
    } else if (random_below(seed, 4)) {
        enum foreign kind = random_below(seed, 2) ? FOREIGN_NOISE : FOREIGN_ZEROS;
        uint8_t *bytes = foreign_bytes(kind, length, fxl_random(seed));
        append(stored, bytes, length);
        free(bytes);
        length = random_below(seed, 3) ? length : 0;
    }
    append(stored, packed->bytes.data + at + length, packed->bytes.length - at - length);
    size_t from = plain_start(damaged->length, member);
    damaged_doubt(damaged, from, plain_start(damaged->length, member + 1) - from);
}
