/* The input is the image of a provider's buffer. */
#include "core/words.h"
#include "format/layout.h"
#include "harness/checking.h"
#include "harness/linting.h"
#include "provider/recover.h"

struct walked {
    struct fxt_bytes input;
    struct choices *noise; /* if the buffer changes from read to read */
    bool big_endian;
    uint64_t at;
    uint64_t end;
};

static bool read_input(void *context, uint64_t offset, void *bytes, size_t length) {
    const struct walked *walked = context;
    REQUIRE(offset <= walked->input.length && length <= walked->input.length - offset,
            "only the buffer is read");
    memcpy(bytes, walked->input.data + offset, length);
    if (walked->noise != NULL && length != 0) {
        ((uint8_t *)bytes)[choose_below(walked->noise, length)] ^=
            (uint8_t)choose_word(walked->noise);
    }
    return true;
}

static void advance(struct walked *walked, uint64_t offset, uint64_t length) {
    REQUIRE(offset >= walked->at && length != 0 && offset + length <= walked->end,
            "a walk moves on within its region");
    walked->at = offset + length;
}

static bool on_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                       uint64_t count) {
    struct walked *walked = context;
    advance(walked, offset, length);
    uint64_t at = 0;
    for (; count != 0 && at < length; count--) {
        uint64_t header = fxl_load(bytes + at, walked->big_endian);
        REQUIRE(fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_METADATA,
                "metadata is stripped");
        at += fxl_record_words(header) * FXT_WORD_BYTES;
    }
    REQUIRE(count == 0 && at == length, "a run is whole records");
    return true;
}

static bool on_skip(void *context, const struct fxl_skip *skip) {
    advance(context, skip->offset, skip->length);
    return true;
}

static void check_walk(struct fxt_bytes input, struct choices *noise) {
    struct walked walked = {.input = input, .noise = noise};
    const struct fxl_buffer buffer = {read_input, &walked, input.length};
    struct fxl_buffer_head head;
    struct fxl_plan plan = {0};
    struct fxl_walker *walker = fxl_walker_new();
    REQUIRE(walker != NULL && fxl_read_head(&buffer, &head) &&
                (!head.usable || fxl_plan_buffer(walker, &buffer, &head, &plan)),
            "a readable buffer has a plan");
    walked.big_endian = head.big_endian;
    for (size_t i = 0; i < FXL_MAX_REGIONS; i++) {
        const struct fxl_region *region = &plan.regions[i];
        REQUIRE(region->start + region->unsettled <= region->end &&
                    region->end <= head.header.total_size,
                "a region lies in the buffer");
        walked.at = region->start;
        walked.end = region->end;
        REQUIRE(fxl_walk(walker, &buffer, &head, region,
                         &(struct fxl_visitor){on_records, on_skip, &walked}) == FXL_WALKED,
                "a readable buffer is walked");
    }
    fxl_walker_free(walker);
}

struct recovered {
    struct fxt_text_buffer archive;
    uint64_t changes;
};

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    return buffer_add(&((struct recovered *)context)->archive, bytes, length);
}

static bool on_change(void *context, const struct fxtlint_change *change) {
    require_plain_line(change->message, "a change is plain text");
    ((struct recovered *)context)->changes++;
    return true;
}

static void check_recovered(struct fxt_bytes bytes, const struct check_result *checked) {
    struct recovered recovered = {0};
    struct fxl_image image;
    struct fxl_input *input = fxl_input_from_fd(file_with(bytes), false);
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(on_output, on_change, &recovered);
    REQUIRE(input != NULL && recovery != NULL && fxl_image_open(&image, input, 0),
            "an image opens");
    struct fxl_outcome outcome = fxl_recover_image(recovery, &image, NULL, NULL);
    REQUIRE((outcome.status == FXTLINT_OK) == image.head.usable, "a usable image is recovered");
    if (outcome.status == FXTLINT_OK) {
        struct lint_result result = lint(bytes_of(&recovered.archive), &(struct lint_setup){0});
        require_no_error(&result, "the archive of an image has no error");
        REQUIRE(checked->errors == 0 || recovered.changes != 0, "an error in an image is reported");
        lint_result_free(&result);
    }
    fxl_image_close(&image);
    fxtlint_recovery_free(recovery);
    fxl_input_close(input);
    buffer_free(&recovered.archive);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    check_walk(input, choose_one_in(choices, 4) ? choices : NULL);
    if (fxl_starts_buffer(input.data, input.length)) {
        uint64_t memory = choose_memory(choices);
        struct check_result checked = check_with(&fxl_buffer_reader, input, memory);
        REQUIRE(memory != 0 || !checked.failed, "an image is checked to its end");
        check_recovered(input, &checked);
    }
}
