/* Copies a buffer that is being written to. */
#include "core/numbers.h"
#include "core/words.h"
#include "provider/buffer.h"

#define AT(member) offsetof(struct fxl_buffer_header, member)

enum {
    MOST_ATTEMPTS = 100,
    HEADER_BYTES = sizeof(struct fxl_buffer_header)
};

/* Where definitions lie. In oneshot mode, a chunked buffer sets the same space aside for them. */
static uint64_t end_of_definitions(const struct fxl_buffer_header *header) {
    return HEADER_BYTES + (header->buffering_mode == FXL_MODE_ONESHOT
                               ? fxl_durable_bytes_for(header->total_size)
                               : header->durable_buffer_size);
}

/* A half that was emptied meanwhile is left out. One that grew may have grown past the copy. */
static void keep_lower_ends(uint8_t *copy, const struct fxl_buffer_head *before,
                            const struct fxl_buffer_head *after) {
    for (size_t half = 0; half < 2; half++) {
        uint64_t first = before->header.rolling_data_end[half];
        uint64_t last = after->header.rolling_data_end[half];
        if (first != last) {
            fxl_store(copy + AT(rolling_data_end) + half * FXT_WORD_BYTES, last < first ? 0 : first,
                      before->big_endian);
        }
    }
}

enum fxl_copied fxl_copy_live_buffer(const struct fxl_buffer *buffer, uint8_t *copy) {
    const struct fxl_buffer copied = {fxl_read_memory, copy, buffer->size};
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        struct fxl_buffer_head before;
        struct fxl_buffer_head after;
        if (!fxl_read_head(buffer, &before)) {
            return FXL_COPY_UNREADABLE;
        }
        /* A string is defined before it is used, so the definitions are copied last. */
        size_t split =
            (size_t)fxl_min(before.usable ? end_of_definitions(&before.header) : 0, buffer->size);
        size_t header = (size_t)fxl_min(HEADER_BYTES, split);
        if (!buffer->read(buffer->context, split, copy + split, (size_t)buffer->size - split) ||
            !buffer->read(buffer->context, 0, copy, header) ||
            !buffer->read(buffer->context, header, copy + header, split - header)) {
            return FXL_COPY_UNREADABLE;
        }
        (void)fxl_read_head(&copied, &after);
        if (before.header.wrapped_count == after.header.wrapped_count) {
            if (before.usable && after.usable) {
                keep_lower_ends(copy, &before, &after);
            }
            return FXL_COPIED;
        }
    }
    return FXL_COPY_RESTLESS;
}
