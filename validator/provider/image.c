#include "provider/image.h"

#include <inttypes.h>

#include "format/encoder.h"
#include "format/layout.h"
#include "format/records.h"
#include "fxt/explain/describe.h"

enum {
    PROVIDER_ID = 1
};

struct fxl_run {
    uint64_t in_archive;
    uint64_t in_image;
};

struct pass {
    struct fxl_image *image;
    const struct fxl_image_sink *sink;
    enum fxtlint_status status;
    uint64_t pushed;
    uint64_t added_at; /* the place in the image of the next byte that is added */
    struct fxl_image_fault fault;
};

bool fxl_is_image(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, FXT_WORD_BYTES, &bytes);
    return fxl_starts_buffer(bytes, length);
}

static void fail_to_read(struct fxl_image *image) {
    fxl_text_add(&image->failure, "the file shrank, or cannot be read");
}

bool fxl_image_open(struct fxl_image *image, struct fxl_input *input, uint64_t memory) {
    *image = (struct fxl_image){.budget.limit = memory != 0 ? memory : FXL_DEFAULT_TABLE_MEMORY};
    if (!fxl_snapshot_take(&image->snapshot, input, &image->failure)) {
        return false;
    }
    image->container_problem = fxl_input_problem(input);
    image->walker = fxl_walker_new();
    const struct fxl_buffer *buffer = &image->snapshot.buffer;
    if (image->walker == NULL) {
        fxl_text_add(&image->failure, "out of memory");
    } else if (!fxl_read_head(buffer, &image->head) ||
               (image->head.usable &&
                !fxl_plan_buffer(image->walker, buffer, &image->head, &image->plan))) {
        fail_to_read(image);
    }
    return image->failure.length == 0;
}

void fxl_image_close(struct fxl_image *image) {
    fxl_release(&image->budget, image->runs, image->run_capacity * sizeof *image->runs);
    fxl_walker_free(image->walker);
    fxl_snapshot_release(&image->snapshot);
}

static uint64_t locate(const void *context, uint64_t offset) {
    const struct fxl_image *image = context;
    size_t low = 0;
    for (size_t high = image->run_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(image->runs[middle].in_archive <= offset ? &low : &high) = middle;
    }
    return image->run_count == 0 ? 0
                                 : image->runs[low].in_image + offset - image->runs[low].in_archive;
}

struct fxl_locator fxl_image_locator(const struct fxl_image *image) {
    return (struct fxl_locator){locate, image};
}

static bool note_run(struct pass *pass, uint64_t offset) {
    struct fxl_image *image = pass->image;
    if (image->passes > 1 || (image->run_count != 0 && locate(image, pass->pushed) == offset)) {
        return true;
    }
    struct fxl_run *runs = fxl_grow(&image->budget, image->runs, &image->run_capacity,
                                    image->run_count + 1, sizeof *runs);
    if (runs == NULL) {
        pass->status = image->budget.exceeded ? FXTLINT_LIMIT : FXTLINT_NO_MEMORY;
        fxl_text_no_memory(&image->failure, &image->budget,
                           "the buffer's chunks need more than the table memory limit");
        return false;
    }
    image->runs = runs;
    runs[image->run_count++] = (struct fxl_run){pass->pushed, offset};
    return true;
}

static bool push(struct pass *pass, uint64_t offset, const uint8_t *bytes, size_t length) {
    if (pass->status == FXTLINT_OK && note_run(pass, offset)) {
        const struct fxl_image_sink *sink = pass->sink;
        pass->status = sink->parser ? fxtlint_parser_push(sink->parser, bytes, length)
                                    : fxtlint_recovery_push(sink->recovery, bytes, length);
        pass->pushed += length;
    }
    return pass->status == FXTLINT_OK;
}

static bool push_added(void *context, const uint8_t *bytes, size_t length) {
    struct pass *pass = context;
    pass->added_at += length;
    return push(pass, pass->added_at - length, bytes, length);
}

/* Adds the magic, the provider's info, or the event that its buffer is full. */
static void add_metadata(struct pass *pass, enum fxt_kind kind) {
    const struct fxl_sink sink = {push_added, pass, pass->image->head.big_endian};
    struct fxt_record record = fxl_provider_record(PROVIDER_ID, "buffer");
    struct fxl_misfit misfit;
    record.kind = kind;
    record.as.provider.event = FXT_PROVIDER_BUFFER_FULL;
    (void)fxl_encode(&record, &sink, &misfit);
    pass->image->added_records++;
}

static void mark_loss(struct pass *pass) {
    if (!pass->image->loss_marked) {
        pass->image->loss_marked = true;
        pass->added_at = FXL_IMAGE_DROPS_OFFSET;
        add_metadata(pass, FXT_KIND_PROVIDER_EVENT);
    }
}

static struct fxl_text *begin_fault(struct pass *pass, enum fxl_buffer_rule rule, uint64_t offset,
                                    uint64_t length) {
    struct fxl_image_fault *fault = &pass->fault;
    fault->rule = rule;
    fault->record = offset < sizeof(struct fxl_buffer_header) ? 0 : offset;
    fault->offset = offset;
    fault->length = length;
    fxl_text_clear(&fault->message);
    return &fault->message;
}

static void send_fault(struct pass *pass) {
    if (pass->image->passes == 1 && pass->status == FXTLINT_OK &&
        !pass->sink->on_fault(pass->sink->fault_context, &pass->fault)) {
        pass->status = FXTLINT_STOPPED;
    }
}

static bool on_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                       uint64_t count) {
    struct pass *pass = context;
    (void)count;
    const uint64_t step = 1 << 20;
    if (pass->sink->on_progress != NULL && pass->pushed / step != (pass->pushed + length) / step) {
        pass->sink->on_progress(pass->sink->progress_context, pass->image->passes, pass->pushed,
                                pass->image->snapshot.buffer.size);
    }
    return push(pass, offset, bytes, length);
}

static void word_skip(struct pass *pass, const struct fxl_skip *skip) {
    static const enum fxl_buffer_rule rules[] = {
        [FXL_SKIP_METADATA] = BUFFER_METADATA,
        [FXL_SKIP_ZEROS] = BUFFER_ZERO_WORDS,
        [FXL_SKIP_SIZELESS] = BUFFER_ZERO_SIZE,
        [FXL_SKIP_OVERRUN] = BUFFER_REGION_OVERRUN,
        [FXL_SKIP_UNFINISHED] = BUFFER_UNFINISHED_RECORD,
    };
    struct fxl_text *message = begin_fault(pass, rules[skip->cause], skip->offset, skip->length);
    uint64_t size = fxl_record_words(skip->header) * FXT_WORD_BYTES;
    if (skip->cause == FXL_SKIP_METADATA) {
        fxl_text_add(message, "only the manager may write this ");
        fxl_describe_header(message, skip->header);
        return;
    }
    if (skip->cause == FXL_SKIP_UNFINISHED) {
        fxl_text_add(message, "a writer took this space, and %s",
                     skip->header == 0 ? "stored nothing" : "did not finish its record");
    } else if (skip->cause == FXL_SKIP_OVERRUN) {
        fxl_text_add(message, "a record of %" PRIu64 " bytes passes %s", size,
                     size > FXL_MAX_BUFFER_RECORD_BYTES ? "the limit of 262144"
                                                        : "the end of its region's data");
    } else {
        fxl_text_add(message, "%s where a record should start",
                     skip->header == 0 ? "zeros stand" : "a header of size 0 stands");
    }
    fxl_text_add(message, "; ");
    fxl_text_count(message, skip->length, "byte");
    fxl_text_add(message, " hold no whole record");
}

static bool on_skip(void *context, const struct fxl_skip *skip) {
    struct pass *pass = context;
    const struct fxl_image *image = pass->image;
    uint64_t size = image->snapshot.buffer.size;
    bool lost = skip->cause != FXL_SKIP_METADATA;
    bool at_cut = image->head.cut && size - (skip->offset + skip->length) < FXT_WORD_BYTES;
    if (!(lost && at_cut)) {
        word_skip(pass, skip);
        send_fault(pass);
    }
    if (lost && pass->sink->parser != NULL) {
        mark_loss(pass);
    }
    return pass->status == FXTLINT_OK;
}

static void push_region(struct pass *pass, const struct fxl_region *region) {
    struct fxl_image *image = pass->image;
    if (region->published != 0) {
        struct fxl_text *message =
            begin_fault(pass, BUFFER_UNPUBLISHED_RECORDS, region->published, 0);
        fxl_text_add(message, "the header leaves out the %" PRIu64 " bytes of records from here on",
                     region->end - region->published);
        send_fault(pass);
    }
    if (pass->status == FXTLINT_OK &&
        fxl_walk(image->walker, &image->snapshot.buffer, &image->head, region,
                 &(struct fxl_visitor){on_records, on_skip, pass}) == FXL_WALK_UNREADABLE) {
        fail_to_read(image);
        pass->status = FXTLINT_STOPPED;
    }
    if (region->stale != 0) {
        fxl_text_add(begin_fault(pass, BUFFER_STALE_BYTES, region->end, region->stale),
                     "the %" PRIu64 " bytes from here on are taken to be left from earlier records",
                     region->stale);
        send_fault(pass);
    }
}

static void report_header(struct pass *pass) {
    const struct fxl_buffer_head *head = &pass->image->head;
    for (size_t i = 0; i < head->fault_count; i++) {
        const struct fxl_header_fault *fault = &head->faults[i];
        fxl_text_add(begin_fault(pass, fault->rule, fault->offset, 0), "%s", fault->message);
        send_fault(pass);
    }
    if (head->usable && head->header.num_records_dropped != 0) {
        struct fxl_text *message = begin_fault(pass, BUFFER_FULL, FXL_IMAGE_DROPS_OFFSET, 0);
        fxl_text_add(message, "the provider dropped ");
        fxl_text_count(message, head->header.num_records_dropped, "record");
        send_fault(pass);
    }
}

static void report_ending(struct pass *pass) {
    const struct fxl_image *image = pass->image;
    uint64_t size = image->snapshot.buffer.size;
    enum fxl_input_status ending = image->snapshot.ending;
    if (!image->head.cut && ending == FXL_INPUT_END) {
        return;
    }
    struct fxl_text *message = begin_fault(
        pass, ending == FXL_INPUT_CORRUPT ? BUFFER_CORRUPT_COMPRESSION : BUFFER_TRUNCATED, size, 0);
    if (image->head.cut) {
        fxl_text_add(message, "the image ends after %" PRIu64 " of %s %" PRIu64 " bytes%s", size,
                     image->head.usable ? "its" : "its header's",
                     image->head.usable ? image->head.header.total_size : sizeof image->head.header,
                     ending != FXL_INPUT_END ? ": " : "");
    }
    if (ending != FXL_INPUT_END) {
        fxl_text_add(message, "%s", image->container_problem);
    }
    send_fault(pass);
}

static enum fxtlint_status run_pass(struct fxl_image *image, const struct fxl_image_sink *sink) {
    const struct fxl_buffer_head *head = &image->head;
    struct pass pass = {.image = image, .sink = sink, .status = FXTLINT_OK};
    const struct fxl_region *older = &image->plan.regions[FXL_REGION_OLDER];
    bool has_wrapped = head->header.wrapped_count != 0 || older->end != older->start ||
                       image->plan.regions[FXL_REGION_NEWER].floor != 0;
    image->passes++;
    image->loss_marked = false;
    image->added_records = 0;
    report_header(&pass);
    add_metadata(&pass, FXT_KIND_MAGIC);
    add_metadata(&pass, FXT_KIND_PROVIDER_INFO);
    if (head->usable && (head->header.num_records_dropped != 0 ||
                         (sink->parser != NULL && (has_wrapped || head->cut)))) {
        mark_loss(&pass);
    }
    for (size_t i = 0; i < FXL_MAX_REGIONS; i++) {
        push_region(&pass, &image->plan.regions[i]);
    }
    report_ending(&pass);
    if (pass.status != FXTLINT_OK) {
        return pass.status;
    }
    return sink->parser ? fxtlint_parser_finish(sink->parser, FXTLINT_END_OF_INPUT, NULL)
                        : fxtlint_recovery_finish(sink->recovery, FXTLINT_END_OF_INPUT, NULL);
}

struct fxl_outcome fxl_image_feed(struct fxl_image *image, const struct fxl_image_sink *sink) {
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = run_pass(image, sink);
    }
    if (image->failure.length != 0) {
        return (struct fxl_outcome){status, image->failure.data};
    }
    if (status == FXTLINT_MISUSE) {
        return (struct fxl_outcome){status, "the image changed while it was read; check a copy"};
    }
    const char *failure = sink->parser ? fxtlint_parser_failure(sink->parser)
                                       : fxtlint_recovery_failure(sink->recovery);
    return (struct fxl_outcome){status, status == FXTLINT_STOPPED ? NULL : failure};
}
