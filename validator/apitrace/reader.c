#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apitrace/state.h"
#include "core/apitrace_start.h"
#include "input/codec.h"

bool fxl_apitrace_recognises(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, FXL_APITRACE_START_BYTES, &bytes);
    const char *container = fxl_input_compression(input);
    /* An old trace without calls is its version alone. */
    bool is_version =
        container && length == 1 && bytes[0] < APITRACE_NEWEST_VERSION && !fxl_input_problem(input);
    return is_version || (container && strcmp(container, fxl_snappy_codec.name) == 0) ||
           fxl_starts_apitrace(bytes, length);
}

static bool is_running(const struct apitrace_reader *reader) {
    return reader->result->status == FXTLINT_OK && !reader->reporter.stopped;
}

/* After a fault in the stream, the container can still tell that it is the cause. */
static void check_rest_of_container(struct apitrace_reader *reader) {
    do {
        reader->at = reader->end;
    } while (fxl_apitrace_refill(reader));
    fxl_apitrace_between_events(reader);
    fxl_apitrace_report_end(reader);
}

static void report_open_call(struct apitrace_reader *reader) {
    reader->place = IN_ENTER;
    reader->numbered = true;
    reader->event_offset = reader->call.offset;
    fxl_apitrace_report(reader, APITRACE_OPEN_CALL, reader->call.offset,
                        "the call has not returned when the trace ends");
}

/* If reading stopped before the data did, they may have left later, so they are no finding. */
static void end_open_calls(struct apitrace_reader *reader, bool read_all) {
    enum fxtlint_status status = reader->result->status;
    struct open_calls *open = &reader->open;
    for (size_t i = 0; i < open->count; i++) {
        reader->call = open->calls[i];
        if (!reader->call.closed && !reader->reporter.stopped &&
            (status == FXTLINT_OK || status == FXTLINT_LIMIT)) {
            if (read_all) {
                report_open_call(reader);
            }
            fxl_apitrace_deliver(reader, false);
        }
        fxl_apitrace_free_call(reader, &reader->call);
    }
    fxl_release(&reader->budget, open->calls, open->capacity * sizeof *open->calls);
}

/* Returns whether another follows. */
static bool read_trace(struct apitrace_reader *reader) {
    const struct apitrace_setup *setup = reader->setup;
    bool has_header = fxl_apitrace_header(reader);
    if (has_header && setup->on_header && !setup->on_header(setup->context, &reader->header)) {
        reader->reporter.stopped = true;
    }
    bool goes_on = has_header && fxl_apitrace_events(reader);
    bool read_all = goes_on || reader->input == FXL_INPUT_END || reader->input == FXL_INPUT_CUT;
    fxl_apitrace_free_call(reader, &reader->call);
    if (!goes_on && is_running(reader) && reader->input == FXL_INPUT_MORE) {
        check_rest_of_container(reader);
    }
    end_open_calls(reader, read_all);
    if (reader->reporter.stopped) {
        reader->result->status = FXTLINT_STOPPED;
    }
    return goes_on && is_running(reader);
}

static void forget_trace(struct apitrace_reader *reader) {
    fxl_apitrace_free_signatures(reader);
    fxl_apitrace_free_header(reader);
    fxl_apitrace_between_events(reader);
    reader->open = (struct open_calls){0};
    reader->entered = 0;
}

void fxl_apitrace_read(const struct apitrace_setup *setup, struct apitrace_result *result) {
    *result = (struct apitrace_result){.status = FXTLINT_OK};
    struct apitrace_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        result->status = FXTLINT_NO_MEMORY;
        snprintf(result->failure, sizeof result->failure, "out of memory");
        return;
    }
    reader->at = reader->end = (const uint8_t *)reader->scratch;
    reader->setup = setup;
    reader->result = result;
    reader->budget.limit = setup->memory ? setup->memory : FXL_DEFAULT_TABLE_MEMORY;
    reader->signatures = FXL_MAP_OF(struct apitrace_signature, &reader->budget);
    reader->reporter.rules = fxl_apitrace_rules;
    reader->reporter.counts = result->counts;
    reader->reporter.on_finding = setup->on_finding;
    reader->reporter.context = setup->context;
    reader->reporter.max_per_rule = setup->max_per_rule;
    for (bool goes_on = true; goes_on;) {
        goes_on = read_trace(reader);
        forget_trace(reader);
    }
    free(reader);
}
