/* Enter and leave events, with their details. */
#include <inttypes.h>

#include "apitrace/state.h"

enum {
    EVENT_ENTER,
    EVENT_LEAVE
};

enum {
    DETAIL_END,
    DETAIL_ARGUMENT,
    DETAIL_RESULT,
    DETAIL_THREAD, /* documented, but never written, and apitrace stops at it */
    DETAIL_BACKTRACE,
    DETAIL_FLAGS
};

enum {
    FLAG_FAKE = 1
};

static bool read_argument(struct apitrace_reader *reader) {
    const struct apitrace_signature *function = reader->call.function;
    uint64_t offset = apitrace_offset(reader);
    uint64_t index = 0;
    if (!apitrace_varint(reader, &index)) {
        return false;
    }
    if (function && index >= function->count) {
        fxl_apitrace_report(reader, APITRACE_ARGUMENT_INDEX, offset,
                            "an argument has index %" PRIu64
                            ", but the function has %zu argument%s",
                            index, function->count, function->count == 1 ? "" : "s");
    }
    return apitrace_pass_scalar(reader) ||
           fxl_apitrace_part(reader, index < UINT32_MAX ? index : UINT32_MAX);
}

static bool read_backtrace(struct apitrace_reader *reader) {
    if (reader->header.version < FIRST_VERSION_WITH_BACKTRACES) {
        fxl_apitrace_report(reader, APITRACE_EARLY_BACKTRACE, apitrace_offset(reader) - 1,
                            "the call has a backtrace, which version %" PRIu64 " does not know",
                            reader->header.version);
    }
    return fxl_apitrace_part(reader, APITRACE_BACKTRACE);
}

static bool read_flags(struct apitrace_reader *reader) {
    uint64_t offset = apitrace_offset(reader);
    uint64_t flags = 0;
    if (!apitrace_varint(reader, &flags)) {
        return false;
    }
    if (reader->call.kept && flags & FLAG_FAKE) {
        reader->call.kept->fake = true;
    }
    if (flags > FLAG_FAKE) {
        fxl_apitrace_report(reader, APITRACE_UNKNOWN_FLAGS, offset,
                            "the flags are 0x%" PRIx64 ", and only 0x1 is assigned", flags);
    }
    return true;
}

static bool read_detail(struct apitrace_reader *reader, uint8_t tag) {
    switch (tag) {
    case DETAIL_ARGUMENT:
        return read_argument(reader);
    case DETAIL_RESULT:
        return fxl_apitrace_part(reader, APITRACE_RESULT);
    case DETAIL_BACKTRACE:
        return read_backtrace(reader);
    case DETAIL_FLAGS:
        return read_flags(reader);
    default:
        return fxl_apitrace_unknown_tag(
            reader, tag, "a call detail", "0x00, 0x01, 0x02, 0x04 or 0x05",
            tag == DETAIL_THREAD ? "the format's description lists 0x03 as a thread number, but "
                                   "apitrace reads it in no version"
                                 : "");
    }
}

static bool read_details(struct apitrace_reader *reader) {
    uint8_t tag = 0;
    while (apitrace_byte(reader, &tag)) {
        if (tag == DETAIL_END) {
            return true;
        }
        if (!read_detail(reader, tag)) {
            break;
        }
    }
    return false;
}

static bool read_thread(struct apitrace_reader *reader) {
    uint64_t offset = apitrace_offset(reader);
    if (reader->header.version < FIRST_VERSION_WITH_THREADS) {
        return true;
    }
    if (!apitrace_varint(reader, &reader->call.thread)) {
        return false;
    }
    apitrace_fits(reader, reader->call.thread, offset, "the thread number");
    return true;
}

static bool start_keeping(struct apitrace_reader *reader) {
    struct open_call *call = &reader->call;
    call->kept = fxl_allocate(&reader->budget, sizeof *call->kept);
    if (!call->kept) {
        return fxl_apitrace_no_memory(reader);
    }
    *call->kept = (struct apitrace_call){
        .number = call->number, .thread = call->thread, .function = call->function};
    return true;
}

static bool read_enter(struct apitrace_reader *reader) {
    const struct apitrace_setup *setup = reader->setup;
    reader->place = IN_ENTER;
    reader->numbered = true;
    reader->call.number = reader->entered;
    reader->call.offset = reader->event_offset;
    /* Beyond this, the tracer's own numbers wrap. */
    if (reader->entered > UINT32_MAX) {
        return fxl_apitrace_past_limit(reader, "calls", reader->entered);
    }
    if (!read_thread(reader)) {
        return false;
    }
    reader->call.function = apitrace_signature(reader, SPACE_FUNCTION);
    if (!reader->call.function || (setup->on_call && !start_keeping(reader)) ||
        !read_details(reader)) {
        return false;
    }
    reader->entered++;
    if (setup->on_enter && !setup->on_enter(setup->context, reader->call.kept)) {
        reader->reporter.stopped = true;
    }
    return fxl_apitrace_open_call(reader);
}

static bool read_leave(struct apitrace_reader *reader) {
    reader->place = IN_LEAVE;
    uint64_t offset = apitrace_offset(reader);
    if (!apitrace_varint(reader, &reader->call.number)) {
        return false;
    }
    reader->numbered = true;
    if (fxl_apitrace_close_call(reader, reader->call.number)) {
        return read_details(reader) && fxl_apitrace_deliver(reader, true);
    }
    fxl_apitrace_report(reader, APITRACE_UNMATCHED_LEAVE, offset,
                        reader->call.number < reader->entered
                            ? "the call leaves a second time"
                            : "the call leaves, but has not been entered");
    return read_details(reader);
}

void fxl_apitrace_between_events(struct apitrace_reader *reader) {
    reader->place = BETWEEN_EVENTS;
    reader->event_offset = apitrace_offset(reader);
    reader->numbered = false;
    reader->call = (struct open_call){0};
}

/* At a byte that is no event's tag. */
static bool starts_another_trace(struct apitrace_reader *reader) {
    fxl_apitrace_look_ahead(reader);
    if (*reader->at > APITRACE_NEWEST_VERSION ||
        !fxl_starts_apitrace(reader->at, (size_t)(reader->end - reader->at))) {
        return fxl_apitrace_unknown_tag(reader, *reader->at++, "an event", "0x00 or 0x01", "");
    }
    struct fxl_draft *draft =
        fxl_apitrace_begin(reader, APITRACE_SECOND_TRACE, apitrace_offset(reader));
    if (draft) {
        fxl_text_add(&draft->message, "a second trace starts here");
        fxl_text_add(&draft->hint,
                     "two processes may have written to one file, as after fork, or "
                     "two files were joined; fxttool convert saves the calls of both");
        fxl_report_send(&reader->reporter);
    }
    return !reader->reporter.stopped;
}

bool fxl_apitrace_events(struct apitrace_reader *reader) {
    for (bool good = true; good && !reader->reporter.stopped;) {
        fxl_apitrace_between_events(reader);
        if (reader->at == reader->end && !fxl_apitrace_refill(reader)) {
            fxl_apitrace_report_end(reader);
            return false;
        }
        if (*reader->at > EVENT_LEAVE) {
            return starts_another_trace(reader);
        }
        good = *reader->at++ == EVENT_ENTER ? read_enter(reader) : read_leave(reader);
    }
    return false;
}
