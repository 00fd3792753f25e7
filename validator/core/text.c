#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/utf8.h"

void fxl_text_clear(struct fxl_text *text) {
    text->length = 0;
    text->data[0] = '\0';
}

void fxl_text_add(struct fxl_text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fxl_text_vadd(text, format, values);
    va_end(values);
}

void fxl_text_vadd(struct fxl_text *text, const char *format, va_list values) {
    size_t room = sizeof text->data - text->length;
    int added = vsnprintf(text->data + text->length, room, format, values);
    if (added >= 0 && (size_t)added < room) {
        text->length += (size_t)added;
    } else if (added >= 0) {
        text->length = fxl_utf8_valid_prefix((const uint8_t *)text->data, sizeof text->data - 1);
    }
    text->data[text->length] = '\0';
}

void fxl_text_count(struct fxl_text *text, uint64_t count, const char *noun) {
    fxl_text_add(text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

void fxl_text_size(struct fxl_text *text, uint64_t bytes) {
    const uint64_t mebibyte = 1 << 20;
    if (bytes && bytes % mebibyte == 0) {
        fxl_text_add(text, "%" PRIu64 " MiB", bytes / mebibyte);
    } else {
        fxl_text_count(text, bytes, "byte");
    }
}

void fxl_text_no_memory(struct fxl_text *text, const struct fxl_budget *budget,
                        const char *past_limit) {
    if (budget->exceeded) {
        fxl_text_add(text, "%s of ", past_limit);
        fxl_text_size(text, budget->limit);
    } else {
        fxl_text_add(text, "out of memory");
    }
}

void fxl_text_escape(struct fxl_text *text, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        uint32_t code_point = 0;
        size_t size = fxl_utf8_decode((const uint8_t *)bytes + at, length - at, &code_point);
        if (size == 0 || (size == 1 && fxl_is_control(code_point))) {
            fxl_text_add(text, "\\x%02x", (uint8_t)bytes[at]);
        } else if (fxl_is_control(code_point)) {
            fxl_text_add(text, "\\u%04" PRIx32, code_point);
        } else if (code_point == '"' || code_point == '\\') {
            fxl_text_add(text, "\\%c", bytes[at]);
        } else {
            fxl_text_add(text, "%.*s", (int)size, bytes + at);
        }
        at += size ? size : 1;
    }
}

void fxl_text_quote(struct fxl_text *text, const char *bytes, size_t length) {
    size_t shown = length;
    if (length > FXL_QUOTED_BYTES) {
        shown = FXL_QUOTED_BYTES - 1;
        for (int step = 0; step < 3 && ((uint8_t)bytes[shown] & 0xc0) == 0x80; step++) {
            shown--;
        }
    }
    fxl_text_add(text, "\"");
    fxl_text_escape(text, bytes, shown);
    fxl_text_add(text, shown < length ? "\"..." : "\"");
}
