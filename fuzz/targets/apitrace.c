/* The input is an apitrace stream without its container. It is checked whole, in pieces and cut,
 * and then converted. */
#include <stdlib.h>
#include <string.h>

#include <fxtwriter/writer.h>

#include "apitrace/reader.h"
#include "core/array.h"
#include "harness/linting.h"
#include "readers/reader.h"

struct reading {
    struct fxt_bytes rest;
    struct choices *choices; /* NULL for one piece */
    uint8_t *piece;
    struct fxt_text_buffer findings;
    struct fxt_text_buffer left; /* the calls that left */
    uint64_t delivered;
    uint64_t errors;
    struct apitrace_result result;
};

static enum fxl_input_status read_piece(void *context, const uint8_t **bytes, size_t *length,
                                        const char **problem) {
    struct reading *reading = context;
    size_t most = reading->choices ? 1 + choose_below(reading->choices, 24) : SIZE_MAX;
    *length = reading->rest.length < most ? reading->rest.length : most;
    *problem = NULL;
    free(reading->piece);
    reading->piece = NULL;
    if (*length == 0) {
        return FXL_INPUT_END;
    }
    reading->piece = malloc(*length);
    REQUIRE(reading->piece, "the harness has memory");
    *bytes = memcpy(reading->piece, reading->rest.data, *length);
    reading->rest =
        (struct fxt_bytes){reading->rest.data + *length, reading->rest.length - *length};
    return FXL_INPUT_MORE;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct reading *reading = context;
    const char *const texts[] = {finding->rule->id, finding->message, finding->subject,
                                 finding->expected, finding->found,   finding->hint};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        require_plain_line(texts[i], "a finding's text is one line of UTF-8 without controls");
        buffer_add_text(&reading->findings, texts[i]);
    }
    buffer_add_number(&reading->findings, finding->record);
    buffer_add_number(&reading->findings, finding->offset);
    buffer_end_line(&reading->findings);
    reading->errors += finding->rule->severity == FXTLINT_ERROR;
    return true;
}

static bool on_call(void *context, const struct apitrace_call *call) {
    struct reading *reading = context;
    reading->delivered++;
    if (call->left) {
        buffer_add_number(&reading->left, call->number);
        for (size_t i = 0; i < call->value_count; i++) {
            buffer_add_number(&reading->left, call->values[i].number);
        }
        buffer_add(&reading->left, (const uint8_t *)call->text, call->text_length);
    }
    return true;
}

static struct reading read_stream(struct fxt_bytes stream, struct choices *choices, bool keeps) {
    struct reading reading = {.rest = stream, .choices = choices};
    const struct apitrace_setup setup = {.read = read_piece,
                                         .on_finding = on_finding,
                                         .on_call = keeps ? on_call : NULL,
                                         .context = &reading};
    fxl_apitrace_read(&setup, &reading.result);
    free(reading.piece);
    require_plain_line(reading.result.failure, "a failure is one line of UTF-8 without controls");
    REQUIRE(!keeps || reading.delivered == reading.result.calls, "each counted call is delivered");
    return reading;
}

static void forget(struct reading *reading) {
    buffer_free(&reading->findings);
    buffer_free(&reading->left);
}

static void check_prefix(struct fxt_bytes prefix, const struct reading *whole) {
    const char *property = "a prefix of a sound stream gives its first calls, and at most a cut";
    struct reading cut = read_stream(prefix, NULL, true);
    REQUIRE(cut.errors <= 1 && cut.errors == cut.result.counts[APITRACE_TRUNCATED], property);
    REQUIRE(cut.left.length <= whole->left.length, property);
    require_same_bytes(first_bytes(bytes_of(&whole->left), cut.left.length), bytes_of(&cut.left),
                       property);
    forget(&cut);
}

static bool write_record(void *writer, const struct fxt_record *record) {
    return fxtwriter_write(writer, record) == FXTWRITER_OK;
}

static bool accept_error(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    return finding->rule->severity == FXTLINT_ERROR;
}

static void check_message(void *context, const char *message) {
    (void)context;
    require_plain_line(message, "a message is one line of UTF-8 without controls");
}

static void check_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    (void)context;
    REQUIRE(pass == 1 && done <= total, "progress stays within the input");
}

static bool count_slice(void *context, const struct fxt_record *record) {
    *(uint64_t *)context += record->kind == FXT_KIND_EVENT && record->category.length == 4 &&
                            memcmp(record->category.text, "call", 4) == 0;
    return true;
}

static uint64_t count_slices(struct fxt_bytes trace) {
    uint64_t slices = 0;
    struct lint_result linted =
        lint(trace, &(struct lint_setup){.on_record = count_slice, .context = &slices});
    require_same_lines((struct fxt_bytes){0}, bytes_of(&linted.verdicts),
                       "converted output has no finding");
    lint_result_free(&linted);
    return slices;
}

static void check_conversion(struct fxt_bytes stream, uint64_t calls, struct choices *choices) {
    struct fxt_text_buffer trace = {0};
    struct fxl_input *input = fxl_input_from_fd(file_with(stream), false);
    struct fxtwriter *writer = NULL;
    const struct fxtwriter_config config = {
        .buffer_size = 4096,
        .flush = buffer_add,
        .context = &trace,
        .memory_size = choose_one_in(choices, 2) ? FXTWRITER_MIN_MEMORY : 16384};
    REQUIRE(input && fxtwriter_new(&writer, &config) == FXTWRITER_OK, "the harness has memory");
    struct fxl_reading reading = {.input = input,
                                  .max_per_rule = 5,
                                  .on_record = write_record,
                                  .on_error = accept_error,
                                  .on_message = check_message,
                                  .on_progress = check_progress,
                                  .context = writer};
    /* By chance the stream can start as a container does. */
    (void)fxl_apitrace_reader.recognises(input);
    bool plain = !fxl_input_compression(input) && !fxl_input_problem(input);
    REQUIRE(!plain || fxl_apitrace_reader.give_records(&reading), "what can be checked converts");
    REQUIRE(fxtwriter_close(writer) == FXTWRITER_OK, "what can be checked converts");
    REQUIRE(!plain || count_slices(bytes_of(&trace)) == calls, "each call becomes one slice");
    fxl_input_close(input);
    buffer_free(&trace);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    const char *property = "neither the pieces nor keeping values change the findings";
    struct reading whole = read_stream(input, NULL, true);
    struct choices *sizes = choose_one_in(choices, 3) ? NULL : choices;
    struct reading pieces = read_stream(input, sizes, sizes && choose_one_in(choices, 2));
    require_same_lines(bytes_of(&whole.findings), bytes_of(&pieces.findings), property);
    REQUIRE(whole.result.status == pieces.result.status &&
                whole.result.calls == pieces.result.calls,
            property);
    if (pieces.delivered > 0) {
        require_same_bytes(bytes_of(&whole.left), bytes_of(&pieces.left),
                           "the pieces do not change the values");
    }
    if (whole.result.status == FXTLINT_OK) {
        if (whole.errors == 0) {
            check_prefix(first_bytes(input, choose_below(choices, input.length)), &whole);
        }
        check_conversion(input, whole.result.calls, choices);
    }
    forget(&whole);
    forget(&pieces);
}
