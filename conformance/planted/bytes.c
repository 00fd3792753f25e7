#include "bytes.h"

#include <stdlib.h>
#include <string.h>

const char *const event_names[EVENT_TYPES] = {
    "instant",           "counter",     "duration_begin", "duration_end",
    "duration_complete", "async_begin", "async_instant",  "async_end",
    "flow_begin",        "flow_step",   "flow_end"};

const char *const argument_names[ARG_TYPES] = {"null",   "int32",  "uint32", "int64",
                                               "uint64", "double", "string", "pointer",
                                               "koid",   "bool",   "blob"};

static _Noreturn void give_up(const char *what) {
    perror(what);
    _Exit(2);
}

void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory) {
        give_up("calloc");
    }
    return memory;
}

uint8_t *extend(struct buffer *buffer, size_t length) {
    if (!buffer->data || length > buffer->capacity - buffer->length) {
        buffer->capacity = 2 * buffer->length + length + 256;
        uint8_t *larger = realloc(buffer->data, buffer->capacity);
        if (!larger) {
            give_up("realloc");
        }
        buffer->data = larger;
    }
    uint8_t *added = memset(buffer->data + buffer->length, 0, length);
    buffer->length += length;
    return added;
}

void append(struct buffer *buffer, const void *data, size_t length) {
    if (length > 0) {
        memcpy(extend(buffer, length), data, length);
    }
}

void read_all(struct buffer *buffer, FILE *stream) {
    for (size_t asked = 4096; !feof(stream); asked = buffer->length) {
        uint8_t *room = extend(buffer, asked);
        buffer->length -= asked - fread(room, 1, asked, stream);
        if (ferror(stream)) {
            give_up("read");
        }
    }
}

void write_all(const struct buffer *buffer, FILE *stream) {
    if (buffer->length > 0 &&
        (fwrite(buffer->data, 1, buffer->length, stream) != buffer->length || fflush(stream))) {
        give_up("write");
    }
}

struct span span_of(const char *text) {
    return (struct span){(const uint8_t *)text, strlen(text)};
}

bool same_bytes(struct span a, struct span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

size_t length_to_nul(struct span text) {
    return text.length ? strnlen((const char *)text.data, text.length) : 0;
}

size_t decode_character(struct span text, size_t offset, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = text.data[offset];
    *character = lead;
    if (lead < 0x80) {
        return 1;
    }
    size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || length > text.length - offset) {
        return 0;
    }
    uint32_t value = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.data[offset + i] & 0xc0) != 0x80) {
            return 0;
        }
        value = value << 6 | (text.data[offset + i] & 0x3fU);
    }
    *character = value;
    bool surrogate = value >= 0xd800 && value <= 0xdfff;
    return value < smallest[length] || value > 0x10ffff || surrogate ? 0 : length;
}

bool is_utf8(struct span text) {
    uint32_t character = 0;
    for (size_t at = 0, step = 0; at < text.length; at += step) {
        step = decode_character(text, at, &character);
        if (step == 0) {
            return false;
        }
    }
    return true;
}
