/* Bytes, varints and strings, across the pieces of the input. */
#include <inttypes.h>
#include <string.h>

#include "apitrace/state.h"

enum {
    LAST_VARINT_SHIFT = 63
};

bool fxl_apitrace_refill(struct apitrace_reader *reader) {
    if (reader->input != FXL_INPUT_MORE || reader->reporter.stopped) {
        return false;
    }
    const uint8_t *bytes = reader->after_ahead.data;
    size_t length = reader->after_ahead.length;
    reader->after_ahead.length = 0;
    reader->input = reader->input_after_ahead;
    if (length == 0 && reader->input == FXL_INPUT_MORE) {
        reader->input =
            reader->setup->read(reader->setup->context, &bytes, &length, &reader->problem);
    }
    if (reader->input != FXL_INPUT_MORE) {
        return false;
    }
    reader->at = bytes;
    reader->end = bytes + length;
    reader->end_offset += length;
    return true;
}

void fxl_apitrace_look_ahead(struct apitrace_reader *reader) {
    if ((size_t)(reader->end - reader->at) >= sizeof reader->ahead) {
        return;
    }
    size_t held = 0;
    do {
        size_t piece = (size_t)(reader->end - reader->at);
        piece = piece < sizeof reader->ahead - held ? piece : sizeof reader->ahead - held;
        memmove(reader->ahead + held, reader->at, piece);
        reader->at += piece;
        held += piece;
    } while (held < sizeof reader->ahead && fxl_apitrace_refill(reader));
    reader->after_ahead = (struct fxt_bytes){reader->at, (size_t)(reader->end - reader->at)};
    reader->end_offset -= reader->after_ahead.length;
    reader->input_after_ahead = reader->input;
    reader->input = FXL_INPUT_MORE;
    reader->at = reader->ahead;
    reader->end = reader->ahead + held;
}

static bool need_more(struct apitrace_reader *reader) {
    if (fxl_apitrace_refill(reader)) {
        return true;
    }
    fxl_apitrace_report_end(reader);
    return false;
}

bool fxl_apitrace_byte_slowly(struct apitrace_reader *reader, uint8_t *byte) {
    if (!need_more(reader)) {
        return false;
    }
    *byte = *reader->at++;
    return true;
}

bool fxl_apitrace_varint_slowly(struct apitrace_reader *reader, uint64_t *number) {
    uint64_t offset = apitrace_offset(reader);
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = 0;
        if (!apitrace_byte(reader, &byte)) {
            return false;
        }
        if (shift == LAST_VARINT_SHIFT && byte > 1) {
            break;
        }
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *number = value;
            return true;
        }
    }
    fxl_apitrace_report(reader, APITRACE_LONG_VARINT, offset,
                        "a varint has more than 64 bits; the rest cannot be read");
    return false;
}

bool fxl_apitrace_bytes(struct apitrace_reader *reader, uint64_t length, void *copy,
                        size_t capacity) {
    for (uint64_t done = 0; done < length;) {
        if (reader->at == reader->end && !need_more(reader)) {
            return false;
        }
        size_t piece = (size_t)(reader->end - reader->at);
        piece = length - done < piece ? (size_t)(length - done) : piece;
        if (done < capacity) {
            size_t room = capacity - (size_t)done;
            memcpy((uint8_t *)copy + done, reader->at, piece < room ? piece : room);
        }
        reader->at += piece;
        done += piece;
    }
    return true;
}

bool fxl_apitrace_string(struct apitrace_reader *reader, struct apitrace_text *text) {
    uint64_t length = 0;
    if (!apitrace_varint(reader, &length)) {
        return false;
    }
    text->bytes = reader->scratch;
    text->length = length < sizeof reader->scratch ? (size_t)length : sizeof reader->scratch;
    return fxl_apitrace_bytes(reader, length, reader->scratch, text->length);
}

bool fxl_apitrace_keep_text(struct apitrace_reader *reader, struct apitrace_text *text) {
    char *copy = fxl_allocate(&reader->budget, text->length + 1);
    text->bytes = copy ? memcpy(copy, text->bytes, text->length) : NULL;
    return copy || fxl_apitrace_no_memory(reader);
}

void fxl_apitrace_free_text(struct apitrace_reader *reader, struct apitrace_text text) {
    fxl_release(&reader->budget, (void *)text.bytes, text.length + 1);
}

bool fxl_apitrace_negative(struct apitrace_reader *reader, uint64_t *number) {
    uint64_t offset = apitrace_offset(reader);
    uint64_t magnitude = 0;
    if (!apitrace_varint(reader, &magnitude)) {
        return false;
    }
    *number = 0 - magnitude;
    struct fxl_draft *draft = magnitude > (uint64_t)INT64_MAX + 1
                                  ? fxl_apitrace_begin(reader, APITRACE_OUT_OF_RANGE, offset)
                                  : NULL;
    if (draft) {
        fxl_text_add(&draft->message, "the integer -%" PRIu64 " is below -2^63", magnitude);
        fxl_text_add(&draft->hint, "the varint is the magnitude, not the two's complement");
        fxl_report_send(&reader->reporter);
    }
    return true;
}

bool fxl_apitrace_integer(struct apitrace_reader *reader, uint64_t *number) {
    uint8_t tag = 0;
    if (!apitrace_byte(reader, &tag)) {
        return false;
    }
    if (tag == APITRACE_UNSIGNED) {
        return apitrace_varint(reader, number);
    }
    if (tag == APITRACE_NEGATIVE) {
        return fxl_apitrace_negative(reader, number);
    }
    return fxl_apitrace_unknown_tag(reader, tag, "an enumeration's integer", "0x03 or 0x04", "");
}
