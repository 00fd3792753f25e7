/* Reads a provider's buffer, which may be wrong, and may change while it is read. Every byte is
 * copied before it is judged, and what is handed out is that copy. */
#ifndef FXL_PROVIDER_BUFFER_H
#define FXL_PROVIDER_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "provider/layout.h"
#include "provider/rules.h"

enum {
    FXL_MAX_BUFFER_RECORD_BYTES = 262144, /* Fuchsia's limit for a large record */
    FXL_MAX_HEADER_FAULTS = 8,
    FXL_MAX_REGIONS = 3
};

/* Copies exactly `length` bytes, or returns false. */
typedef bool fxl_read_fn(void *context, uint64_t offset, void *bytes, size_t length);

/* `context` is the buffer's first byte. */
bool fxl_read_memory(void *context, uint64_t offset, void *bytes, size_t length);
/* `context` points at a descriptor, an int. */
bool fxl_read_descriptor(void *context, uint64_t offset, void *bytes, size_t length);

/* Nothing at or past `size` is read. */
struct fxl_buffer {
    fxl_read_fn *read;
    void *context;
    uint64_t size;
};

/* Whether these bytes start with the header's magic, in either byte order. */
bool fxl_starts_buffer(const uint8_t *bytes, size_t length);

struct fxl_header_fault {
    enum fxl_buffer_rule rule;
    uint64_t offset;
    char message[160];
};

/* What the first bytes of a buffer say. */
struct fxl_buffer_head {
    struct fxl_buffer_header header; /* in this machine's order; an impossible end is 0 */
    bool big_endian;
    bool chunked;
    bool ends_lost; /* an end was impossible */
    bool usable;    /* the regions can be found */
    bool cut;       /* the buffer is shorter than its header says */
    bool valid;     /* usable, not cut, and no fault is an error */
    struct fxl_header_fault faults[FXL_MAX_HEADER_FAULTS];
    size_t fault_count;
};

/* False if the buffer cannot be read. */
bool fxl_read_head(const struct fxl_buffer *buffer, struct fxl_buffer_head *head);

enum fxl_copied {
    FXL_COPIED,
    FXL_COPY_RESTLESS, /* the buffer wrapped during every attempt */
    FXL_COPY_UNREADABLE
};

/* Copies a buffer whose provider may be writing, as it could have been at one moment. */
enum fxl_copied fxl_copy_live_buffer(const struct fxl_buffer *buffer, uint8_t *copy);

/* Where a half starts. The durable region starts right after the header. */
static inline uint64_t fxl_half_start(const struct fxl_buffer_header *header, uint32_t half) {
    return sizeof *header + header->durable_buffer_size + (half & 1) * header->rolling_buffer_size;
}

/* Bytes that hold records. Offsets count from the start of the buffer, and are multiples of 8.
 * For a range that a provider says is whole, set the first two alone. */
struct fxl_region {
    uint64_t start;
    uint64_t end;
    /* The rest is for Fuchsia's own buffers, whose writers may have died inside a record. */
    uint64_t unsettled;    /* how many of the last bytes may hold holes and torn records */
    uint64_t floor;        /* there, a record with an earlier time is stale; 0 if none is */
    bool soft_floor;       /* unless it is its thread's first */
    uint64_t typical_time; /* with a floor: a time far past this counts only if the next agrees */
    uint64_t published;    /* the end that the header gives if it is before `end`, or else 0 */
    uint64_t stale;        /* how many bytes after `end` are left from earlier records */
};

enum fxl_region_name {
    FXL_REGION_DURABLE,
    FXL_REGION_OLDER,
    FXL_REGION_NEWER /* also the one region of oneshot mode */
};

/* The regions in the order of their records, by name. One without data has `end` at `start`.
 * So has a half that streaming has saved. */
struct fxl_plan {
    struct fxl_region regions[FXL_MAX_REGIONS];
};

/* Holds the copy, under 300 KiB. It serves any number of buffers, one at a time. */
struct fxl_walker;
struct fxl_walker *fxl_walker_new(void);
void fxl_walker_free(struct fxl_walker *walker);

/* The head must be usable. Reads nothing for a chunked buffer; otherwise, at most about twice the
 * buffer. False if it cannot be read. */
bool fxl_plan_buffer(struct fxl_walker *walker, const struct fxl_buffer *buffer,
                     const struct fxl_buffer_head *head, struct fxl_plan *plan);

enum fxl_skip_cause {
    FXL_SKIP_METADATA,  /* a whole record that only the manager may write */
    FXL_SKIP_ZEROS,     /* from here on, framing broke */
    FXL_SKIP_SIZELESS,  /* a header of size 0 */
    FXL_SKIP_OVERRUN,   /* a record that passes the end, or FXL_MAX_BUFFER_RECORD_BYTES */
    FXL_SKIP_UNFINISHED /* a hole or a torn record, among unsettled bytes */
};

/* Bytes that are left out, up to the next record that can be found. Fillers are not reported. */
struct fxl_skip {
    enum fxl_skip_cause cause;
    uint64_t offset;
    uint64_t length;
    uint64_t header; /* the first word */
};

/* Both return false to stop the walk. `on_skip` may be NULL. Records are whole by their sizes;
 * their content is not checked. */
struct fxl_visitor {
    bool (*on_records)(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                       uint64_t count);
    bool (*on_skip)(void *context, const struct fxl_skip *skip);
    void *context;
};

enum fxl_walked {
    FXL_WALKED,
    FXL_WALK_STOPPED,
    FXL_WALK_UNREADABLE
};

/* Of the head, it uses `big_endian` and `chunked`. The region is cut to the buffer's size. */
enum fxl_walked fxl_walk(struct fxl_walker *walker, const struct fxl_buffer *buffer,
                         const struct fxl_buffer_head *head, const struct fxl_region *region,
                         const struct fxl_visitor *visitor);

#endif
