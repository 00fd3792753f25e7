/* Findings and failures that several parts of the reader give. */
#include <inttypes.h>
#include <stdio.h>

#include "apitrace/state.h"
#include "core/utf8.h"

static void name_call(const struct apitrace_reader *reader, struct fxl_text *text) {
    const struct apitrace_signature *function = reader->call.function;
    if (function && function->name.length > 0) {
        size_t length = function->name.length;
        fxl_text_escape(text, function->name.bytes,
                        length < FXL_QUOTED_BYTES ? length : FXL_QUOTED_BYTES);
        fxl_text_add(text, length > FXL_QUOTED_BYTES ? "...: " : ": ");
    } else if (!reader->numbered && reader->entered > 0) {
        fxl_text_add(text, "after call %" PRIu64 ": ", reader->entered - 1);
    }
}

static const char *place_name(enum apitrace_place place) {
    static const char *const names[] = {[IN_HEADER] = "the header",
                                        [BETWEEN_EVENTS] = "",
                                        [IN_ENTER] = "an enter event",
                                        [IN_LEAVE] = "a leave event"};
    return names[place];
}

struct fxl_draft *fxl_apitrace_begin(struct apitrace_reader *reader, enum apitrace_rule rule,
                                     uint64_t offset) {
    struct fxl_draft *draft =
        fxl_report_begin(&reader->reporter, rule, reader->event_offset, offset);
    if (draft) {
        draft->place.has_call = reader->numbered;
        draft->place.call = reader->call.number;
        name_call(reader, &draft->message);
        fxl_text_add(&draft->subject, "%s", place_name(reader->place));
        if (reader->call.function) {
            fxl_text_add(&draft->subject, " on thread %" PRIu64, reader->call.thread);
        }
    }
    return draft;
}

void fxl_apitrace_report(struct apitrace_reader *reader, enum apitrace_rule rule, uint64_t offset,
                         const char *format, ...) {
    struct fxl_draft *draft = fxl_apitrace_begin(reader, rule, offset);
    if (draft) {
        va_list values;
        va_start(values, format);
        fxl_text_vadd(&draft->message, format, values);
        va_end(values);
        fxl_report_send(&reader->reporter);
    }
}

static void describe_cut(const struct apitrace_reader *reader, struct fxl_draft *draft) {
    if (reader->end_offset == 0) {
        fxl_text_add(&draft->message, "the container holds no data");
    } else if (reader->place == BETWEEN_EVENTS) {
        fxl_text_add(&draft->message, "the data stops early");
    } else {
        fxl_text_add(&draft->message, "the data stops inside %s", place_name(reader->place));
    }
    if (reader->input == FXL_INPUT_CUT) {
        fxl_text_add(&draft->message, ": %s", reader->problem);
    } else {
        fxl_text_add(&draft->hint, "the program may have been killed before the tracer flushed its "
                                   "buffer of 1 MiB; fxttool convert saves every whole call");
    }
}

void fxl_apitrace_report_end(struct apitrace_reader *reader) {
    if (reader->input == FXL_INPUT_FAILED) {
        reader->result->status = FXTLINT_STOPPED;
        snprintf(reader->result->failure, sizeof reader->result->failure, "%s", reader->problem);
        return;
    }
    if (reader->input == FXL_INPUT_MORE ||
        (reader->input == FXL_INPUT_END && reader->place == BETWEEN_EVENTS)) {
        return;
    }
    bool corrupt = reader->input == FXL_INPUT_CORRUPT;
    struct fxl_draft *draft = fxl_apitrace_begin(
        reader, corrupt ? APITRACE_CORRUPT_COMPRESSION : APITRACE_TRUNCATED, reader->end_offset);
    if (!draft) {
        return;
    }
    if (corrupt) {
        fxl_text_add(&draft->message, "%s", reader->problem);
    } else {
        describe_cut(reader, draft);
    }
    fxl_report_send(&reader->reporter);
}

bool fxl_apitrace_unknown_tag(struct apitrace_reader *reader, uint8_t tag, const char *what,
                              const char *expected, const char *hint) {
    struct fxl_draft *draft =
        fxl_apitrace_begin(reader, APITRACE_UNKNOWN_TAG, apitrace_offset(reader) - 1);
    if (draft) {
        fxl_text_add(&draft->message, "0x%02x is not the tag of %s; the rest cannot be read", tag,
                     what);
        fxl_text_add(&draft->expected, "%s", expected);
        fxl_text_add(&draft->found, "0x%02x", tag);
        fxl_text_add(&draft->hint, "%s", hint);
        fxl_report_send(&reader->reporter);
    }
    return false;
}

static bool is_plain(struct apitrace_text name) {
    const uint8_t *bytes = (const uint8_t *)name.bytes;
    for (size_t at = 0, size = 0; at < name.length; at += size) {
        uint32_t code_point = 0;
        size = fxl_utf8_decode(bytes + at, name.length - at, &code_point);
        if (size == 0) {
            /* The end of what was kept may split a character. */
            return name.length == APITRACE_KEPT_TEXT_BYTES &&
                   fxl_utf8_matched(bytes + at, name.length - at) == name.length - at;
        }
        if (fxl_is_control(code_point)) {
            return false;
        }
    }
    return true;
}

bool fxl_apitrace_check_name(struct apitrace_reader *reader, struct apitrace_text name,
                             uint64_t offset, bool required) {
    if (is_plain(name) && (name.length > 0 || !required)) {
        return true;
    }
    struct fxl_draft *draft = fxl_apitrace_begin(reader, APITRACE_BAD_NAME, offset);
    if (draft) {
        fxl_text_add(&draft->message, "the name ");
        fxl_text_quote(&draft->message, name.bytes, name.length);
        fxl_text_add(&draft->message, name.length > 0 ? " is not plain text" : " is empty");
        fxl_report_send(&reader->reporter);
    }
    return false;
}

static bool fail(struct apitrace_reader *reader, enum fxtlint_status status, const char *cause) {
    struct fxl_text text = {0};
    fxl_text_add(&text, "byte %" PRIu64, apitrace_offset(reader));
    if (reader->numbered) {
        fxl_text_add(&text, ", call %" PRIu64, reader->call.number);
    }
    fxl_text_add(&text, ": ");
    name_call(reader, &text);
    fxl_text_add(&text, "%s", cause);
    reader->result->status = status;
    snprintf(reader->result->failure, sizeof reader->result->failure, "%.*s",
             (int)sizeof reader->result->failure - 1, text.data);
    return false;
}

bool fxl_apitrace_past_limit(struct apitrace_reader *reader, const char *what, uint64_t limit) {
    struct fxl_text cause = {0};
    fxl_text_add(&cause, "there are more %s than the limit of %" PRIu64, what, limit);
    return fail(reader, FXTLINT_LIMIT, cause.data);
}

bool fxl_apitrace_no_memory(struct apitrace_reader *reader) {
    struct fxl_text cause = {0};
    fxl_text_no_memory(&cause, &reader->budget,
                       "signatures and open calls need more than the table memory limit");
    return fail(reader, reader->budget.exceeded ? FXTLINT_LIMIT : FXTLINT_NO_MEMORY, cause.data);
}
