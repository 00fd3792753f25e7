#include "harness/texting.h"

#include <stdio.h>

#include "harness/json_check.h"
#include "harness/linting.h"
#include "text/dump.h"
#include "text/encode.h"

enum {
    MOST_OUTPUT = 256 << 10,
    FAILURE_BYTES = 1024
};

static bool take_output(void *context, const uint8_t *bytes, size_t length) {
    struct fxt_text_buffer *output = context;
    return length <= MOST_OUTPUT - output->length && buffer_add(output, bytes, length);
}

static bool push_trace(void *context, const uint8_t *bytes, size_t length) {
    return fxt_text_dumper_push(context, bytes, length) == FXT_TEXT_OK;
}

struct converted dump_text(struct fxt_bytes trace, enum fxt_text_form form,
                           struct choices *pieces) {
    struct converted result = {0};
    struct fxt_text_dump_setup setup = {form, take_output, &result.output, NULL, NULL};
    struct fxt_text_dumper *dumper = fxt_text_dumper_new(&setup);
    REQUIRE(dumper, "the harness has memory");
    feed(trace, pieces, push_trace, dumper);
    result.status = fxt_text_dumper_finish(dumper, FXTLINT_END_OF_INPUT, NULL);
    REQUIRE(result.status != FXT_TEXT_LIMIT && result.status != FXT_TEXT_NO_MEMORY,
            "a small trace can be dumped");
    fxt_text_dumper_free(dumper);
    return result;
}

static bool push_text(void *context, const uint8_t *bytes, size_t length) {
    return fxt_text_encoder_push(context, (const char *)bytes, length) == FXT_TEXT_OK;
}

static enum fxt_text_status encode_pieces(struct fxt_bytes text, struct choices *pieces,
                                          struct fxt_text_buffer *output, char *failure) {
    struct fxt_text_encoder *encoder = fxt_text_encoder_new(take_output, output);
    REQUIRE(encoder, "the harness has memory");
    feed(text, pieces, push_text, encoder);
    enum fxt_text_status status = fxt_text_encoder_finish(encoder);
    snprintf(failure, FAILURE_BYTES, "%s", fxt_text_encoder_failure(encoder));
    fxt_text_encoder_free(encoder);
    return status;
}

struct converted encode_text(struct fxt_bytes text, struct choices *pieces) {
    struct converted result = {0};
    char failure[FAILURE_BYTES];
    result.status = pieces ? encode_pieces(text, pieces, &result.output, failure)
                           : fxt_text_encode((const char *)text.data, text.length, take_output,
                                             &result.output, failure, sizeof failure);
    if (result.status != FXT_TEXT_OK) {
        REQUIRE(*failure, "a refusal to encode says why");
        require_plain_line(failure, "a refusal's text is one line of UTF-8 without controls");
        buffer_add_text(&result.failure, failure);
    }
    return result;
}

void converted_free(struct converted *converted) {
    buffer_free(&converted->output);
    buffer_free(&converted->failure);
}

static struct converted encode_dump(const struct converted *dump, struct choices *pieces) {
    struct converted encoded = encode_text(bytes_of(&dump->output), pieces);
    if (encoded.status != FXT_TEXT_OK && encoded.status != FXT_TEXT_WRITE_FAILED) {
        property_failed("a dump can be encoded", (const char *)encoded.failure.data);
    }
    return encoded;
}

void check_raw_form(struct fxt_bytes trace, struct choices *choices) {
    struct converted dump = dump_text(trace, FXT_TEXT_RAW, choices);
    if (dump.status != FXT_TEXT_WRITE_FAILED) {
        require_json_lines(bytes_of(&dump.output), "each line of a dump is JSON");
        struct converted encoded = encode_dump(&dump, choices);
        require_same_bytes(trace, bytes_of(&encoded.output), "the raw form gives back any bytes");
        converted_free(&encoded);
    }
    converted_free(&dump);
}

static void check_resolved_round_trip(const struct converted *dump) {
    struct converted encoded = encode_dump(dump, NULL);
    if (encoded.status == FXT_TEXT_OK) {
        struct lint_result linted =
            lint(bytes_of(&encoded.output), &(struct lint_setup){.no_timeline = true});
        require_no_error(&linted, "what is encoded from the resolved form has no lint error");
        lint_result_free(&linted);
        struct converted again = dump_text(bytes_of(&encoded.output), FXT_TEXT_RESOLVED, NULL);
        require_same_lines(bytes_of(&dump->output), bytes_of(&again.output),
                           "dump, encode and dump repeats the first dump");
        converted_free(&again);
    }
    converted_free(&encoded);
}

void check_resolved_form(struct fxt_bytes trace, struct choices *choices) {
    struct converted dump = dump_text(trace, FXT_TEXT_RESOLVED, choices);
    if (dump.status != FXT_TEXT_WRITE_FAILED) {
        require_json_lines(bytes_of(&dump.output), "each line of a dump is JSON");
    }
    if (dump.status == FXT_TEXT_OK) {
        check_resolved_round_trip(&dump);
    }
    converted_free(&dump);
}
