/* The ways to read a buffer, and its header. */
#include "provider/buffer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/array.h"
#include "core/words.h"

#define AT(member) offsetof(struct fxl_buffer_header, member)

enum {
    HEADER_BYTES = sizeof(struct fxl_buffer_header),
    MARK_BYTES = 40 /* the two records that start a chunked buffer */
};

bool fxl_read_memory(void *context, uint64_t offset, void *bytes, size_t length) {
    memcpy(bytes, (const uint8_t *)context + offset, length);
    return true;
}

bool fxl_read_descriptor(void *context, uint64_t offset, void *bytes, size_t length) {
    for (size_t have = 0; have < length;) {
        ssize_t count = pread(*(const int *)context, (uint8_t *)bytes + have, length - have,
                              (off_t)(offset + have));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        have += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool fxl_starts_buffer(const uint8_t *bytes, size_t length) {
    return length >= FXT_WORD_BYTES && (fxl_load(bytes, false) == FXL_BUFFER_MAGIC ||
                                        fxl_load(bytes, true) == FXL_BUFFER_MAGIC);
}

/* Returns the room for its message. A header has at most one fault of size, three of ends and
 * four of unused fields. */
static char *new_fault(struct fxl_buffer_head *head, enum fxl_buffer_rule rule, uint64_t offset) {
    struct fxl_header_fault *fault = &head->faults[head->fault_count++];
    fault->rule = rule;
    fault->offset = offset;
    return fault->message;
}

#define ADD_FAULT(head, rule, offset, ...) \
    snprintf(new_fault(head, rule, offset), sizeof((head)->faults[0].message), __VA_ARGS__)

static void decode_header(const uint8_t *bytes, struct fxl_buffer_head *head) {
    uint64_t words[HEADER_BYTES / FXT_WORD_BYTES];
    bool big = head->big_endian;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = fxl_load(bytes + i * FXT_WORD_BYTES, big);
    }
    memcpy(&head->header, words, sizeof words);
    head->header.version = (uint16_t)fxl_load_bytes(bytes + AT(version), 2, big);
    head->header.buffering_mode = bytes[AT(buffering_mode)];
    head->header.reserved1 = bytes[AT(reserved1)];
    head->header.wrapped_count = (uint32_t)fxl_load_bytes(bytes + AT(wrapped_count), 4, big);
}

static bool has_mark(const uint8_t *bytes, bool big_endian) {
    static const char name[2 * FXT_WORD_BYTES] = FXL_FILLER_NAME;
    uint64_t initialization = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_INITIALIZATION) |
                              fxt_field_put(FXT_F_RECORD_SIZE, 2);
    uint64_t string = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_STRING) |
                      fxt_field_put(FXT_F_RECORD_SIZE, 3) |
                      fxt_field_put(FXT_F_STRING_INDEX, FXL_FILLER_INDEX) |
                      fxt_field_put(FXT_F_STRING_LENGTH, sizeof FXL_FILLER_NAME - 1);
    return fxl_load(bytes, big_endian) == initialization &&
           fxl_load(bytes + 2 * FXT_WORD_BYTES, big_endian) == string &&
           memcmp(bytes + 3 * FXT_WORD_BYTES, name, sizeof name) == 0;
}

static bool check_identity(struct fxl_buffer_head *head) {
    const struct fxl_buffer_header *header = &head->header;
    if (header->magic != FXL_BUFFER_MAGIC) {
        ADD_FAULT(head, BUFFER_HEADER, AT(magic),
                  "the magic is 0x%016" PRIx64 ", not 0x%016" PRIx64, header->magic,
                  FXL_BUFFER_MAGIC);
    } else if (header->version != FXL_BUFFER_VERSION) {
        ADD_FAULT(head, BUFFER_HEADER, AT(version), "the buffer's version is %u, not %d",
                  header->version, FXL_BUFFER_VERSION);
    } else if (header->buffering_mode > FXL_MODE_STREAMING) {
        ADD_FAULT(head, BUFFER_HEADER, AT(buffering_mode), "the mode is %u, not 0, 1 or 2",
                  header->buffering_mode);
    }
    return head->fault_count == 0;
}

static bool check_layout(struct fxl_buffer_head *head) {
    uint64_t total = head->header.total_size;
    uint64_t durable = head->header.durable_buffer_size;
    uint64_t rolling = head->header.rolling_buffer_size;
    bool oneshot = head->header.buffering_mode == FXL_MODE_ONESHOT;
    if (total < HEADER_BYTES || total > FXL_MAX_BUFFER_BYTES || total % FXT_WORD_BYTES != 0) {
        ADD_FAULT(head, BUFFER_LAYOUT, AT(total_size),
                  "the total size is %" PRIu64 ", not a multiple of 8 from 128 to 4 GiB", total);
    } else if (oneshot && durable != 0) {
        ADD_FAULT(head, BUFFER_LAYOUT, AT(durable_buffer_size),
                  "oneshot mode has no durable region, but its size is %" PRIu64, durable);
    } else if (durable % FXT_WORD_BYTES != 0 || (!oneshot && durable >= rolling)) {
        ADD_FAULT(head, BUFFER_LAYOUT, AT(durable_buffer_size),
                  "the durable size is %" PRIu64 ", not a multiple of 8 below a half's %" PRIu64,
                  durable, rolling);
    } else if (rolling % FXT_WORD_BYTES != 0 || rolling > total) {
        ADD_FAULT(head, BUFFER_LAYOUT, AT(rolling_buffer_size),
                  "the rolling size is %" PRIu64 ", not a multiple of 8 within the total %" PRIu64,
                  rolling, total);
    } else if (HEADER_BYTES + durable + (oneshot ? 1 : 2) * rolling != total) {
        ADD_FAULT(head, BUFFER_LAYOUT, AT(rolling_buffer_size),
                  "the header and the regions have %" PRIu64 " bytes, but the total is %" PRIu64,
                  HEADER_BYTES + durable + (oneshot ? 1 : 2) * rolling, total);
    }
    return head->fault_count == 0;
}

static void check_end(struct fxl_buffer_head *head, uint64_t *end, uint64_t size,
                      const char *region) {
    if (*end <= size && *end % FXT_WORD_BYTES == 0) {
        return;
    }
    ADD_FAULT(head, BUFFER_DATA_END, (uint64_t)((uint8_t *)end - (uint8_t *)&head->header),
              "the end of %s is %" PRIu64 ", not a multiple of 8 up to its size, %" PRIu64, region,
              *end, size);
    *end = 0;
    /* The header of such a provider cannot be trusted, so the ends are found from the records. */
    head->ends_lost = true;
}

static void check_unused(struct fxl_buffer_head *head) {
    const struct fxl_buffer_header *header = &head->header;
    bool oneshot = header->buffering_mode == FXL_MODE_ONESHOT;
    if (header->reserved1 != 0) {
        ADD_FAULT(head, BUFFER_UNUSED_FIELD, AT(reserved1), "a reserved byte is not zero");
    }
    if (oneshot && header->wrapped_count != 0) {
        ADD_FAULT(head, BUFFER_UNUSED_FIELD, AT(wrapped_count),
                  "oneshot mode never wraps, but the count is %" PRIu32, header->wrapped_count);
    }
    if (oneshot && header->rolling_data_end[1] != 0) {
        ADD_FAULT(head, BUFFER_UNUSED_FIELD, AT(rolling_data_end) + FXT_WORD_BYTES,
                  "oneshot mode has no half 1, but its end is %" PRIu64,
                  header->rolling_data_end[1]);
    }
    for (size_t i = 0; i < COUNT_OF(header->reserved); i++) {
        if (header->reserved[i] != 0) {
            ADD_FAULT(head, BUFFER_UNUSED_FIELD, AT(reserved) + i * FXT_WORD_BYTES,
                      "a reserved word is not zero");
            return;
        }
    }
}

bool fxl_read_head(const struct fxl_buffer *buffer, struct fxl_buffer_head *head) {
    uint8_t bytes[HEADER_BYTES + MARK_BYTES] = {0};
    size_t length = buffer->size < sizeof bytes ? (size_t)buffer->size : sizeof bytes;
    *head = (struct fxl_buffer_head){.cut = length < HEADER_BYTES};
    if (!buffer->read(buffer->context, 0, bytes, length)) {
        return false;
    }
    head->big_endian = fxl_load(bytes, true) == FXL_BUFFER_MAGIC;
    decode_header(bytes, head);
    head->usable = !head->cut && check_identity(head) && check_layout(head);
    if (!head->usable) {
        return true;
    }
    struct fxl_buffer_header *header = &head->header;
    head->chunked = has_mark(bytes + HEADER_BYTES, head->big_endian);
    head->cut = buffer->size < header->total_size;
    if (buffer->size > header->total_size) {
        ADD_FAULT(head, BUFFER_LAYOUT, AT(total_size),
                  "the total size is %" PRIu64 ", but more bytes follow", header->total_size);
    }
    check_end(head, &header->durable_data_end, header->durable_buffer_size, "the durable region");
    check_end(head, &header->rolling_data_end[0], header->rolling_buffer_size, "half 0");
    check_end(head, &header->rolling_data_end[1], header->rolling_buffer_size, "half 1");
    head->valid = !head->cut && head->fault_count == 0;
    check_unused(head);
    return true;
}
