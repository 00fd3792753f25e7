#include "manager/transfer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/words.h"
#include "format/encoder.h"
#include "format/layout.h"
#include "format/records.h"
#include "provider/snapshot.h"

enum {
    HEADER_BYTES = sizeof(struct fxl_buffer_header),
    LEAST_DURABLE_END = 2 * FXT_WORD_BYTES /* the initialization record */
};

static bool blame(struct fxm_transfer *transfer, const char *fault, const char *detail) {
    if (transfer->fault[0] == '\0') {
        snprintf(transfer->fault, sizeof transfer->fault, "%s%s", fault, detail);
    }
    return false;
}

static void open_buffer(struct fxm_transfer *transfer) {
    uint64_t size = transfer->account->buffer_bytes;
    struct stat file = {0};
    if (fstat(transfer->fd, &file) == 0 && (uint64_t)file.st_size < size) {
        size = (uint64_t)file.st_size;
    }
    transfer->buffer = (struct fxl_buffer){fxl_read_descriptor, &transfer->fd, size};
}

/* If that cannot be done, the buffer is read in place. */
static void hold_still(struct fxm_transfer *transfer) {
    uint64_t size = transfer->buffer.size;
    transfer->snapshot = size <= FXL_MAX_SNAPSHOT_MEMORY ? malloc((size_t)size + 1) : NULL;
    if (transfer->snapshot &&
        fxl_copy_live_buffer(&transfer->buffer, transfer->snapshot) == FXL_COPIED) {
        transfer->buffer = (struct fxl_buffer){fxl_read_memory, transfer->snapshot, size};
    }
}

/* Whether the regions can be found. The header may be at fault even so. */
static bool read_head(struct fxm_transfer *transfer) {
    static const char bad_header[] = "its buffer's header is wrong: ";
    const struct fxm_account *account = transfer->account;
    struct fxl_buffer_head *head = &transfer->head;
    if (!fxl_read_head(&transfer->buffer, head)) {
        return blame(transfer, "its buffer cannot be read", "");
    }
    if (!head->valid && head->fault_count > 0) {
        blame(transfer, bad_header, head->faults[0].message);
    }
    if (head->usable && (head->header.total_size != account->buffer_bytes ||
                         head->header.buffering_mode != account->mode ||
                         head->big_endian != fxl_host_is_big_endian())) {
        return blame(transfer, bad_header, "the size, mode or byte order is not as asked");
    }
    if (head->cut) {
        blame(transfer, "its buffer's file was cut short", "");
    }
    return head->usable;
}

static bool make_plan(struct fxm_transfer *transfer, struct fxl_plan *plan) {
    return fxl_plan_buffer(transfer->walker, &transfer->buffer, &transfer->head, plan) ||
           blame(transfer, "its buffer cannot be read", "");
}

static void walk(struct fxm_transfer *transfer, const struct fxl_region *region,
                 const struct fxl_visitor *visitor) {
    if (region->start < region->end &&
        fxl_walk(transfer->walker, &transfer->buffer, &transfer->head, region, visitor) ==
            FXL_WALK_UNREADABLE) {
        blame(transfer, "its buffer cannot be read", "");
    }
}

static uint64_t word_at(const uint8_t *record, size_t offset) {
    return fxl_load(record + offset, fxl_host_is_big_endian());
}

static uint64_t type_of(const uint8_t *record) {
    return fxt_field_get(word_at(record, 0), FXT_F_RECORD_TYPE);
}

static size_t size_of(const uint8_t *record) {
    return (size_t)fxl_record_words(word_at(record, 0)) * FXT_WORD_BYTES;
}

/* When the record was written, or 0 if it does not say. */
static uint64_t time_of(const uint8_t *record) {
    uint64_t type = type_of(record);
    size_t size = size_of(record);
    if (size == FXT_WORD_BYTES || (type != FXT_RECORD_EVENT && type != FXT_RECORD_SCHEDULING &&
                                   type != FXT_RECORD_LOG && type != FXT_RECORD_PROFILER)) {
        return 0;
    }
    bool is_complete =
        type == FXT_RECORD_EVENT &&
        fxt_field_get(word_at(record, 0), FXT_F_EVENT_TYPE) == FXT_EVENT_DURATION_COMPLETE;
    return word_at(record, is_complete ? size - FXT_WORD_BYTES : FXT_WORD_BYTES);
}

static bool add_to_archive(void *archive, const uint8_t *bytes, size_t length) {
    return fxm_archive_add(archive, bytes, length);
}

/* Adds the provider's info, its section, or the event that its buffer is full. */
static void add_metadata(struct fxm_transfer *transfer, enum fxt_kind kind) {
    const struct fxl_sink sink = {add_to_archive, transfer->archive, fxl_host_is_big_endian()};
    struct fxt_record record = fxl_provider_record(transfer->account->id, transfer->account->name);
    struct fxl_misfit misfit;
    record.kind = kind;
    record.as.provider.event = FXT_PROVIDER_BUFFER_FULL;
    fxl_encode(&record, &sink, &misfit);
}

static void open_section(struct fxm_transfer *transfer) {
    struct fxm_account *account = transfer->account;
    if (transfer->has_section) {
        return;
    }
    transfer->has_section = true;
    add_metadata(transfer,
                 account->is_announced ? FXT_KIND_PROVIDER_SECTION : FXT_KIND_PROVIDER_INFO);
    account->is_announced = true;
}

static bool copy_run(struct fxm_transfer *transfer, const uint8_t *bytes, size_t length) {
    open_section(transfer);
    transfer->copied += length;
    return fxm_archive_add(transfer->archive, bytes, length);
}

static bool copy_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                         uint64_t count) {
    struct fxm_transfer *transfer = context;
    (void)offset;
    (void)count;
    if (transfer->account->content != FXM_CLEARING) {
        return copy_run(transfer, bytes, length);
    }
    for (const uint8_t *at = bytes; at < bytes + length; at += size_of(at)) {
        bool is_old = time_of(at) != 0 && time_of(at) <= transfer->account->newest_old_time;
        if (!is_old && !copy_run(transfer, at, size_of(at))) {
            return false;
        }
    }
    return true;
}

static bool note_skip(void *context, const struct fxl_skip *skip) {
    if (skip->cause == FXL_SKIP_METADATA) {
        blame(context, "it wrote a metadata record, which is left out", "");
    } else if (skip->cause != FXL_SKIP_UNFINISHED) {
        blame(context, "its buffer holds bytes that are no records, which are left out", "");
    }
    return true;
}

static uint64_t copy_region(struct fxm_transfer *transfer, const struct fxl_region *region) {
    transfer->copied = 0;
    walk(transfer, region, &(struct fxl_visitor){copy_records, note_skip, transfer});
    return transfer->copied;
}

static void copy_durable(struct fxm_transfer *transfer, struct fxl_region region) {
    struct fxm_account *account = transfer->account;
    uint64_t size = transfer->head.header.durable_buffer_size;
    region.start = HEADER_BYTES + account->durable_taken;
    if (region.end > region.start) {
        uint64_t length = region.end - region.start;
        region.unsettled = region.unsettled < length ? region.unsettled : length;
        copy_region(transfer, &region);
        account->durable_taken += length;
    }
    account->durable_percent = (uint8_t)(size == 0 ? 0 : 100 * (region.end - HEADER_BYTES) / size);
}

/* A count that went down was reset in between. */
static uint64_t new_drops(const struct fxm_transfer *transfer) {
    uint64_t count = transfer->head.header.num_records_dropped;
    uint64_t known = transfer->account->dropped_in_header;
    return count >= known ? count - known : count;
}

static void copy_counts(struct fxm_transfer *transfer) {
    struct fxm_account *account = transfer->account;
    uint64_t drops = new_drops(transfer);
    account->wrapped_count = transfer->head.header.wrapped_count;
    account->dropped_in_header = transfer->head.header.num_records_dropped;
    account->dropped =
        drops < UINT64_MAX - account->dropped ? account->dropped + drops : UINT64_MAX;
    if (drops > 0) {
        open_section(transfer);
        add_metadata(transfer, FXT_KIND_PROVIDER_EVENT);
    }
}

static struct fxl_region full_half(struct fxm_transfer *transfer, uint32_t count) {
    const struct fxl_buffer_header *header = &transfer->head.header;
    uint64_t start = fxl_half_start(header, count);
    struct fxl_region half = {.start = start, .end = start + header->rolling_data_end[count & 1]};
    struct fxl_plan plan;
    if (half.end == start && !transfer->head.chunked && make_plan(transfer, &plan)) {
        for (size_t i = FXL_REGION_OLDER; i <= FXL_REGION_NEWER; i++) {
            half = plan.regions[i].start == start ? plan.regions[i] : half;
        }
    }
    return half;
}

bool fxm_transfer_half(struct fxm_transfer *transfer, const struct fxl_packet *request) {
    struct fxm_account *account = transfer->account;
    uint64_t durable_end = request->data64;
    open_buffer(transfer);
    if (!read_head(transfer) || !transfer->head.valid) {
        return false;
    }
    if (durable_end < LEAST_DURABLE_END || durable_end % FXT_WORD_BYTES != 0 ||
        durable_end > transfer->head.header.durable_buffer_size ||
        durable_end < account->durable_taken) {
        return blame(transfer, "SAVE_BUFFER has an impossible durable end", "");
    }
    account->content = FXM_FRESH;
    copy_counts(transfer);
    copy_durable(transfer, (struct fxl_region){.end = HEADER_BYTES + durable_end});
    struct fxl_region half = full_half(transfer, request->data32);
    account->rolling_bytes += copy_region(transfer, &half);
    account->saves++;
    return true;
}

struct scan {
    bool wants_time; /* or else it ends at the first news */
    bool has_news;
    bool has_object;
    uint64_t newest_time;
};

static bool scan_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                         uint64_t count) {
    struct scan *scan = context;
    (void)offset;
    (void)count;
    for (const uint8_t *at = bytes; at < bytes + length; at += size_of(at)) {
        uint64_t type = type_of(at);
        /* The first kernel object is taken for the provider's own name. */
        scan->has_news |=
            type == FXT_RECORD_KERNEL_OBJECT ? scan->has_object : type > FXT_RECORD_THREAD;
        scan->has_object |= type == FXT_RECORD_KERNEL_OBJECT;
        scan->newest_time = time_of(at) > scan->newest_time ? time_of(at) : scan->newest_time;
    }
    return scan->wants_time || !scan->has_news;
}

/* A provider may be emptying a saved half, and then what follows a break has no true times. */
static bool scan_skip(void *context, const struct fxl_skip *skip) {
    ((struct scan *)context)->has_news = true;
    return skip->cause == FXL_SKIP_METADATA || skip->cause == FXL_SKIP_UNFINISHED;
}

static struct scan scan_plan(struct fxm_transfer *transfer, const struct fxl_plan *plan,
                             bool wants_time) {
    struct scan scan = {.wants_time = wants_time};
    for (size_t i = 0; i < FXL_MAX_REGIONS && (wants_time || !scan.has_news); i++) {
        walk(transfer, &plan->regions[i], &(struct fxl_visitor){scan_records, scan_skip, &scan});
    }
    return scan;
}

/* A provider empties a saved half only when it hears of the save. */
static void leave_out_saved(const struct fxm_transfer *transfer, struct fxl_plan *plan) {
    const struct fxl_buffer_header *header = &transfer->head.header;
    uint32_t saves = transfer->account->saves;
    struct fxl_region *older = &plan->regions[FXL_REGION_OLDER];
    struct fxl_region *first = older->end > older->start ? older : &plan->regions[FXL_REGION_NEWER];
    if (saves > 0 && header->wrapped_count <= saves &&
        first->start == fxl_half_start(header, saves - 1)) {
        first->end = first->start;
    }
}

static bool is_worth_copying(struct fxm_transfer *transfer, const struct fxl_plan *plan) {
    const struct fxm_account *account = transfer->account;
    if (account->content == FXM_CLEARING) {
        return scan_plan(transfer, plan, true).newest_time > account->newest_old_time;
    }
    return account->is_announced || new_drops(transfer) > 0 ||
           scan_plan(transfer, plan, false).has_news;
}

void fxm_transfer_rest(struct fxm_transfer *transfer) {
    struct fxm_account *account = transfer->account;
    struct fxl_plan plan;
    if (account->content == FXM_SPENT) {
        return;
    }
    open_buffer(transfer);
    if (transfer->may_be_running) {
        hold_still(transfer);
    }
    if (read_head(transfer) && make_plan(transfer, &plan)) {
        leave_out_saved(transfer, &plan);
        if (is_worth_copying(transfer, &plan)) {
            copy_counts(transfer);
            copy_durable(transfer, plan.regions[FXL_REGION_DURABLE]);
            account->rolling_bytes += copy_region(transfer, &plan.regions[FXL_REGION_OLDER]);
            account->rolling_bytes += copy_region(transfer, &plan.regions[FXL_REGION_NEWER]);
        }
    } else if (account->content != FXM_FRESH) {
        transfer->fault[0] = '\0'; /* it died while it wrote the header */
    }
    account->content = FXM_SPENT;
    free(transfer->snapshot);
}

void fxm_expect_clear(struct fxm_transfer *transfer, enum fxl_disposition disposition) {
    struct fxm_account *account = transfer->account;
    struct fxl_plan plan;
    open_buffer(transfer);
    if (read_head(transfer) && make_plan(transfer, &plan)) {
        uint64_t time = scan_plan(transfer, &plan, true).newest_time;
        account->newest_old_time =
            time > account->newest_old_time ? time : account->newest_old_time;
    }
    account->content = FXM_CLEARING;
    account->saves = 0;
    if (disposition == FXL_CLEAR_ENTIRE) {
        account->durable_taken = 0;
        account->dropped_in_header = 0;
    }
}
