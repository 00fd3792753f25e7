#include "runner/grading/show.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "text/problem.h"

enum {
    BYTES_BEFORE = 8,
    HEX_BYTES = 24
};

static struct fxt_bytes from_near(struct fxt_bytes bytes, size_t at) {
    size_t start = at > (size_t)2 * BYTES_BEFORE ? at - BYTES_BEFORE : 0;
    return start > 0 ? (struct fxt_bytes){bytes.data + start, bytes.length - start} : bytes;
}

const char *show_text(struct pool *pool, struct fxt_bytes text, size_t at) {
    struct fxt_bytes part = from_near(text, at);
    return pool_format(pool, "\"%s%s\"", part.length < text.length ? "..." : "",
                       fxt_text_excerpt((const char *)part.data, part.length).text);
}

static const char *spell_hex(struct pool *pool, struct fxt_bytes bytes) {
    char *hex = pool_take(pool, 2 * bytes.length + 1);
    for (size_t i = 0; i < bytes.length; i++) {
        snprintf(hex + 2 * i, sizeof "00", "%02x", bytes.data[i]);
    }
    return hex;
}

static const char *spell_double(struct pool *pool, uint64_t bits) {
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    if (isnan(number)) {
        return "NaN";
    }
    if (isinf(number)) {
        return number > 0 ? "Infinity" : "-Infinity";
    }
    /* From 2^53 up, every double is whole. */
    bool is_long_integer = fabs(number) >= 0x1p53 && fabs(number) < 0x1p64;
    return is_long_integer ? pool_format(pool, "%.0f", number) : pool_format(pool, "%.17g", number);
}

const char *spell_value(struct pool *pool, const struct text_key *key, struct value value) {
    switch (key->value) {
    case VALUE_NONE:
        return "null";
    case VALUE_BOOL:
        return value.number ? "true" : "false";
    case VALUE_DOUBLE:
        return spell_double(pool, value.number);
    case VALUE_INT32:
    case VALUE_INT64:
        return pool_format(pool, "%" PRId64, (int64_t)value.number);
    default:
        return holds_bytes(key) ? spell_hex(pool, value.bytes)
                                : pool_format(pool, "%" PRIu64, value.number);
    }
}

static const char *show_bytes(struct pool *pool, const struct text_key *key, struct fxt_bytes bytes,
                              size_t at) {
    if (holds_text(key)) {
        return show_text(pool, bytes, at);
    }
    if (key->value == VALUE_FRAMES) {
        uint64_t frame = 0;
        size_t index = at / sizeof frame;
        if (at >= bytes.length) {
            return pool_format(pool, "%zu frames", index);
        }
        memcpy(&frame, bytes.data + index * sizeof frame, sizeof frame);
        return pool_format(pool, "%" PRIu64 " as frame %zu", frame, index + 1);
    }
    struct fxt_bytes part = from_near(bytes, at);
    const char *before = part.length < bytes.length ? "..." : "";
    const char *after = part.length > HEX_BYTES ? "..." : "";
    part.length = part.length > HEX_BYTES ? HEX_BYTES : part.length;
    return pool_format(pool, "\"%s%s%s\"", before, spell_hex(pool, part), after);
}

const char *show_difference(struct pool *pool, const char *label, const struct text_key *key,
                            struct value expected, struct value observed) {
    if (!holds_bytes(key)) {
        return pool_format(pool, "%s: expected %s, got %s", label, spell_value(pool, key, expected),
                           spell_value(pool, key, observed));
    }
    struct fxt_bytes wanted = expected.bytes;
    struct fxt_bytes got = observed.bytes;
    size_t at = 0;
    while (at < wanted.length && at < got.length && wanted.data[at] == got.data[at]) {
        at++;
    }
    bool is_long =
        key->value != VALUE_FRAMES && (wanted.length > HEX_BYTES || got.length > HEX_BYTES);
    return pool_format(pool, "%s: expected %s, got %s%s", label, show_bytes(pool, key, wanted, at),
                       show_bytes(pool, key, got, at),
                       is_long ? pool_format(pool, " (%zu and %zu bytes, alike for %zu)",
                                             wanted.length, got.length, at)
                               : "");
}
