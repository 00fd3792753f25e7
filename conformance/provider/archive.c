#include "provider/archive.h"

#include <inttypes.h>
#include <string.h>

#include "core/words.h"
#include "format/layout.h"

enum {
    HEADER_BYTES = sizeof(struct fxl_buffer_header),
    MAX_SAVED_BYTES = 256 << 20
};

static struct fxl_buffer buffer_of(const struct session *session) {
    return (struct fxl_buffer){fxl_read_memory, (void *)session->buffer, session->size};
}

struct fxl_buffer_head archive_head(struct trial *trial) {
    struct fxl_buffer_head head = {0};
    struct fxl_buffer buffer = buffer_of(&trial->session);
    if (trial->is_decided || !fxl_read_head(&buffer, &head)) {
        return head;
    }
    REQUIRE(trial, !head.cut, "the header gives a size of %" PRIu64 ", but the buffer has %" PRIu64,
            head.header.total_size, buffer.size);
    REQUIRE(trial, head.valid, "%s: %s", fxl_buffer_rules[head.faults[0].rule].id,
            head.faults[0].message);
    REQUIRE(trial, head.header.buffering_mode == trial->session.mode,
            "the header has mode %u, but INITIALIZE gave %u", head.header.buffering_mode,
            trial->session.mode);
    return head;
}

struct copying {
    struct trial *trial;
    struct fxt_text_buffer *records;
};

static bool on_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                       uint64_t count) {
    (void)offset;
    (void)count;
    buffer_add(((struct copying *)context)->records, bytes, length);
    return true;
}

static bool on_skip(void *context, const struct fxl_skip *skip) {
    static const char *const causes[] = {
        [FXL_SKIP_METADATA] = "a metadata record, which only the manager may write,",
        [FXL_SKIP_ZEROS] = "a hole",
        [FXL_SKIP_SIZELESS] = "a record of size 0",
        [FXL_SKIP_OVERRUN] = "a record that passes its region's end",
        [FXL_SKIP_UNFINISHED] = "an unfinished record"};
    FAIL(((struct copying *)context)->trial, "%s is at byte %" PRIu64 " of the buffer",
         causes[skip->cause], skip->offset);
    return false;
}

static void copy_region(struct trial *trial, const struct fxl_buffer_head *head,
                        struct fxl_region region, struct fxt_text_buffer *records) {
    struct fxl_buffer buffer = buffer_of(&trial->session);
    if (!trial->is_decided) {
        fxl_walk(trial->walker, &buffer, head, &region,
                 &(struct fxl_visitor){on_records, on_skip, &(struct copying){trial, records}});
    }
}

/* A valid oneshot header may have a wrap count, but it has no second half. */
static struct fxl_region half_of(const struct fxl_buffer_header *header, uint32_t count) {
    uint32_t half = header->buffering_mode == FXL_MODE_ONESHOT ? 0 : count & 1;
    uint64_t start = fxl_half_start(header, half);
    return (struct fxl_region){.start = start, .end = start + header->rolling_data_end[half]};
}

static void copy_durable(struct trial *trial, const struct fxl_buffer_head *head, uint64_t end,
                         struct fxt_text_buffer *records) {
    uint64_t start = trial->session.durable_saved;
    REQUIRE(trial, end >= start && end <= head->header.durable_buffer_size,
            "the durable end is %" PRIu64 ", not from the last save's %" PRIu64 " to %" PRIu64, end,
            start, head->header.durable_buffer_size);
    copy_region(trial, head,
                (struct fxl_region){.start = HEADER_BYTES + start, .end = HEADER_BYTES + end},
                records);
}

void archive_save(struct trial *trial) {
    struct session *session = &trial->session;
    struct fxl_buffer_head head = archive_head(trial);
    struct fxl_region half = half_of(&head.header, session->last_save.data32);
    copy_durable(trial, &head, session->last_save.data64, &session->saved);
    copy_region(trial, &head, half, &session->saved);
    session->durable_saved = session->last_save.data64;
    REQUIRE(trial, session->saved.length <= MAX_SAVED_BYTES, "the saves hold more than %d MiB",
            MAX_SAVED_BYTES >> 20);
    session->held.length = 0;
    if (!trial->is_decided && session->withholds) {
        buffer_add(&session->held, session->buffer + half.start, (size_t)(half.end - half.start));
    }
}

void archive_check_held(struct trial *trial) {
    const struct session *session = &trial->session;
    struct fxl_buffer_head head = archive_head(trial);
    struct fxl_region half = half_of(&head.header, session->last_save.data32);
    REQUIRE(trial,
            half.end - half.start == session->held.length &&
                (half.end == half.start || memcmp(session->buffer + half.start, session->held.data,
                                                  session->held.length) == 0),
            "half %" PRIu32 " or its end changed before BUFFER_SAVED",
            session->last_save.data32 & 1);
}

void archive_stop(struct trial *trial) {
    trial->session.at_stopped = archive_head(trial).header;
}

void archive_clear(struct trial *trial, unsigned disposition) {
    struct session *session = &trial->session;
    session->saves = 0;
    session->saved.length = 0;
    session->durable_saved = 0;
    session->earlier_drops =
        disposition == FXL_CLEAR_ENTIRE ? 0 : session->at_stopped.num_records_dropped;
}

void archive_collect(struct trial *trial, struct fxt_text_buffer *records) {
    const struct session *session = &trial->session;
    struct fxl_buffer_head head = archive_head(trial);
    const struct fxl_buffer_header *header = &head.header;
    const struct fxl_buffer_header *early = &session->at_stopped;
    uint32_t wraps = session->mode == FXL_MODE_ONESHOT ? 0 : header->wrapped_count;
    REQUIRE(trial, session->mode != FXL_MODE_STREAMING || wraps - session->saves <= 1,
            "the header's wrap count is %" PRIu32 ", after %" PRIu32 " saves", wraps,
            session->saves);
    REQUIRE(trial,
            trial->is_killed ||
                (early->wrapped_count == header->wrapped_count &&
                 early->durable_data_end == header->durable_data_end &&
                 early->rolling_data_end[wraps & 1] == header->rolling_data_end[wraps & 1] &&
                 early->num_records_dropped == header->num_records_dropped),
            "the header changed after STOPPED");
    buffer_add(records, session->saved.data, session->saved.length);
    copy_durable(trial, &head, header->durable_data_end, records);
    if (wraps > session->saves) {
        copy_region(trial, &head, half_of(header, wraps - 1), records);
    }
    copy_region(trial, &head, half_of(header, wraps), records);
}

void archive_check_walk(struct trial *trial) {
    const struct session *session = &trial->session;
    struct fxl_buffer_head head = archive_head(trial);
    struct fxl_region half = half_of(&head.header, head.header.wrapped_count);
    bool is_walked = session->mode == FXL_MODE_ONESHOT || half.end == half.start;
    REQUIRE(trial,
            !is_walked || half.end - half.start == head.header.rolling_buffer_size ||
                fxl_record_words(fxl_load(session->buffer + half.end, head.big_endian)) == 0,
            "stale bytes follow the last record, at byte %" PRIu64
            " of the buffer, and Fuchsia's manager would read on into them",
            half.end);
}
