#include <stdlib.h>

#include "provider/walker.h"

enum {
    /* Few reads, yet the bytes are still in the second-level cache when they are used. */
    READ_BYTES = 128 * 1024
};

struct walk {
    struct fxl_walker *walker;
    const struct fxl_visitor *visitor;
    bool strips_fillers;
    bool stopped;
    uint64_t at;
    uint64_t run_start; /* the records from here to `at` are in the window, and not handed out */
    uint64_t run_count;
};

struct fxl_walker *fxl_walker_new(void) {
    return malloc(sizeof(struct fxl_walker));
}

void fxl_walker_free(struct fxl_walker *walker) {
    free(walker);
}

void fxl_walker_aim(struct fxl_walker *walker, const struct fxl_buffer *buffer, bool big_endian,
                    uint64_t limit) {
    walker->buffer = buffer;
    walker->big_endian = big_endian;
    walker->unreadable = false;
    walker->limit = (limit < buffer->size ? limit : buffer->size) / FXT_WORD_BYTES * FXT_WORD_BYTES;
    walker->start = 0;
    walker->end = 0;
}

static bool holds(const struct fxl_walker *walker, uint64_t offset, size_t length) {
    return offset >= walker->start && offset + length <= walker->end;
}

const uint8_t *fxl_walker_view(struct fxl_walker *walker, uint64_t offset, size_t length) {
    if (holds(walker, offset, length)) {
        return walker->window + (offset - walker->start);
    }
    size_t kept = holds(walker, offset, 0) ? (size_t)(walker->end - offset) : 0;
    if (kept != 0) {
        memmove(walker->window, walker->window + (offset - walker->start), kept);
    }
    uint64_t wanted = length + READ_BYTES;
    wanted = wanted < sizeof walker->window ? wanted : sizeof walker->window;
    wanted = wanted < walker->limit - offset ? wanted : walker->limit - offset;
    size_t missing = (size_t)wanted - kept;
    const struct fxl_buffer *buffer = walker->buffer;
    if (walker->unreadable ||
        !buffer->read(buffer->context, offset + kept, walker->window + kept, missing)) {
        walker->unreadable = true;
        memset(walker->window + kept, 0, missing);
    }
    walker->start = offset;
    walker->end = offset + wanted;
    return walker->window;
}

static bool goes_on(const struct walk *walk) {
    return !walk->stopped && !walk->walker->unreadable;
}

/* Comes before anything that can move the window. */
static void hand_out(struct walk *walk) {
    const struct fxl_walker *walker = walk->walker;
    if (walk->run_count != 0 && goes_on(walk)) {
        walk->stopped =
            !walk->visitor->on_records(walk->visitor->context, walk->run_start,
                                       walker->window + (walk->run_start - walker->start),
                                       (size_t)(walk->at - walk->run_start), walk->run_count);
    }
    walk->run_start = walk->at;
    walk->run_count = 0;
}

static void pass_over(struct walk *walk, uint64_t end) {
    hand_out(walk);
    walk->at = end;
    walk->run_start = end;
}

static void skip(struct walk *walk, enum fxl_skip_cause cause, uint64_t header, uint64_t end) {
    const struct fxl_skip skipped = {cause, walk->at, end - walk->at, header};
    pass_over(walk, end);
    if (walk->visitor->on_skip != NULL && goes_on(walk)) {
        walk->stopped = !walk->visitor->on_skip(walk->visitor->context, &skipped);
    }
}

static bool is_filler(uint64_t header) {
    return fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_BLOB &&
           fxt_field_get(header, FXT_F_BLOB_NAME) == FXL_FILLER_INDEX;
}

/* The record at `at`, which is in the window. Fuchsia's kernel provider copies the kernel's own
 * trace into its buffer, with the magic that starts it. That changes nothing, so it is no fault. */
static void take(struct walk *walk, uint64_t header, size_t size) {
    if (header == FXT_MAGIC || (walk->strips_fillers && is_filler(header))) {
        pass_over(walk, walk->at + size);
    } else if (fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_METADATA) {
        skip(walk, FXL_SKIP_METADATA, header, walk->at + size);
    } else {
        walk->at += size;
        walk->run_count++;
    }
}

/* Nearly all of the work: the ordinary records that lie in the window. */
static void take_plain_records(struct walk *walk) {
    const struct fxl_walker *walker = walk->walker;
    const unsigned special =
        1U << FXT_RECORD_METADATA | 1U << FXT_RECORD_BLOB | 1U << FXT_RECORD_LARGE;
    const bool big_endian = walker->big_endian;
    const size_t end = (size_t)(walker->end - walker->start);
    size_t at = (size_t)(walk->at - walker->start);
    uint64_t count = 0;
    while (at < end) {
        uint64_t header = fxl_load(walker->window + at, big_endian);
        size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
        if ((special >> fxt_field_get(header, FXT_F_RECORD_TYPE) & 1) || size - 1 >= end - at) {
            break;
        }
        at += size;
        count++;
    }
    walk->at = walker->start + at;
    walk->run_count += count;
}

static enum fxl_skip_cause cause_of_break(uint64_t header) {
    if (header == 0) {
        return FXL_SKIP_ZEROS;
    }
    return fxl_record_words(header) == 0 ? FXL_SKIP_SIZELESS : FXL_SKIP_OVERRUN;
}

static void skip_to_next_record(struct walk *walk, uint64_t header) {
    struct fxl_walker *walker = walk->walker;
    struct fxl_scan scan = {.at = walk->at + FXT_WORD_BYTES};
    scan.expected = header == 0 ? scan.at : 0;
    uint64_t next = walker->limit;
    hand_out(walk);
    while (scan.at < next && goes_on(walk)) {
        struct fxl_piece piece = fxl_scan_next(walker, &scan);
        next = piece.kind == PIECE_RECORD ? piece.offset : next;
    }
    skip(walk, cause_of_break(header), header, next);
}

static const uint8_t *view(struct walk *walk, size_t length) {
    if (!holds(walk->walker, walk->at, length)) {
        hand_out(walk);
    }
    return fxl_walker_view(walk->walker, walk->at, length);
}

static void walk_settled(struct walk *walk) {
    struct fxl_walker *walker = walk->walker;
    while (walk->at < walker->limit && goes_on(walk)) {
        uint64_t header = fxl_load(view(walk, FXT_WORD_BYTES), walker->big_endian);
        size_t size = fxl_walker_size(walker, walk->at, header);
        if (size == 0) {
            skip_to_next_record(walk, header);
            continue;
        }
        (void)view(walk, size);
        take(walk, header, size);
        take_plain_records(walk);
    }
    hand_out(walk);
}

static void walk_unsettled(struct walk *walk, const struct fxl_region *region) {
    struct fxl_walker *walker = walk->walker;
    struct fxl_scan scan = {.at = walk->at,
                            .expected = walk->at,
                            .floor = region->floor,
                            .latest = region->floor != 0 ? region->typical_time : 0,
                            .soft_floor = region->soft_floor,
                            .wary = region->floor != 0};
    struct fxl_piece first_bad = {0};
    while (scan.at < walker->limit && goes_on(walk)) {
        /* While a run is open, the scan is at its end, and must not move the window. */
        if (walk->run_count != 0) {
            uint64_t header = fxl_load(view(walk, FXT_WORD_BYTES), walker->big_endian);
            (void)view(walk, fxl_walker_size(walker, walk->at, header));
        }
        struct fxl_piece piece = fxl_scan_next(walker, &scan);
        if (piece.kind <= PIECE_EARLY || (piece.kind == PIECE_FAULTY && !scan.wary)) {
            if (walk->at != piece.offset) {
                skip(walk, FXL_SKIP_UNFINISHED, first_bad.header, piece.offset);
            }
            take(walk, piece.header, piece.size);
        } else if (piece.offset == walk->at) {
            hand_out(walk);
            first_bad = piece;
        }
    }
    if (walk->at < walker->limit) {
        skip(walk, FXL_SKIP_UNFINISHED, first_bad.header, walker->limit);
    }
    hand_out(walk);
}

enum fxl_walked fxl_walk(struct fxl_walker *walker, const struct fxl_buffer *buffer,
                         const struct fxl_buffer_head *head, const struct fxl_region *region,
                         const struct fxl_visitor *visitor) {
    uint64_t start = region->start / FXT_WORD_BYTES * FXT_WORD_BYTES;
    struct walk walk = {walker, visitor, head->chunked, false, start, start, 0};
    fxl_scan_start(walker);
    fxl_walker_aim(walker, buffer, head->big_endian, region->end - region->unsettled);
    walk_settled(&walk);
    if (region->unsettled != 0 && goes_on(&walk)) {
        fxl_walker_aim(walker, buffer, head->big_endian, region->end);
        walk_unsettled(&walk, region);
    }
    if (walker->unreadable) {
        return FXL_WALK_UNREADABLE;
    }
    return walk.stopped ? FXL_WALK_STOPPED : FXL_WALKED;
}
