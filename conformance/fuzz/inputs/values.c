#include "fuzz/inputs/values.h"

#include <string.h>

#include "cases/mixture.h"
#include "core/random.h"
#include "core/utf8.h"
#include "core/words.h"

enum {
    USUAL_BYTES = 25,
    MOST_PAYLOAD_BYTES = 80000 /* larger ones are for long inputs */
};

#define PICK(dice, list) ((list)[roll(dice, COUNT_OF(list))])

size_t roll(struct dice *dice, size_t bound) {
    return (size_t)(fxl_random(&dice->state) % bound);
}

unsigned draw_feature(struct dice *dice, uint64_t set) {
    unsigned feature = 0;
    do {
        feature = (unsigned)roll(dice, FEATURE_COUNT);
    } while (!(set & FEATURE(feature)));
    return feature;
}

uint64_t roll_magnitude(struct dice *dice, uint64_t most) {
    size_t width = 1;
    while (width < 64 && most >> width != 0) {
        width++;
    }
    uint64_t top = UINT64_C(1) << roll(dice, width);
    uint64_t number = top | (fxl_random(&dice->state) & (top - 1));
    switch (roll(dice, 8)) {
    case 0:
        return most;
    case 1:
        number = top + roll(dice, 3) - (top > 1);
        break;
    case 2:
        number = top | (number & top >> 1);
        break;
    default:
        break;
    }
    return number < most ? number : most;
}

uint64_t roll_number(struct dice *dice, uint64_t max) {
    max &= may_have(dice, HAS_WIDE) ? UINT64_MAX : INT32_MAX;
    uint64_t number = 0;
    if (tries(dice, HAS_ZERO, 8)) {
        return 0;
    }
    if (dice->number_count > 0 && one_in(dice, 3)) {
        number = dice->numbers[roll(dice, dice->number_count) % REMEMBERED];
        number ^= one_in(dice, 2) ? UINT64_C(1) << (one_in(dice, 4) ? 63 : roll(dice, 64)) : 0;
    } else if (one_in(dice, 3)) {
        number = roll(dice, 24);
    } else {
        number = one_in(dice, 4) ? fxl_random(&dice->state) : roll_magnitude(dice, max);
    }
    number = number & max ? number & max : 1;
    dice->numbers[dice->number_count++ % REMEMBERED] = number;
    return number;
}

static size_t draw_length(struct dice *dice, size_t most) {
    if (tries(dice, HAS_EMPTY, 6)) {
        return 0;
    }
    if (tries(dice, HAS_LONG, 5)) {
        return (size_t)roll_magnitude(dice, most);
    }
    size_t length = 1 + roll(dice, one_in(dice, 6) ? LONG_BYTES - 1 : USUAL_BYTES);
    return length < most ? length : most;
}

/* What text handling treats specially: quoting, formats, paths, lists, spaces and keywords. */
static const char *special_piece(struct dice *dice) {
    static const char *const marks[] = {" ",  "\n",   "\r\n", "\t",   "\"",  "\\",       "/",
                                        ",",  ":",    ".",    "%s",   "%d",  "%",        "{}",
                                        "<&", "\x01", "\x1a", "\x7f", "\\n", "__proto__"};
    static const uint32_t edges[] = {0x80,   0xe9,   0x7ff,  0x800,  0x2028,  0x20ac,  0xd7ff,
                                     0xe000, 0xfeff, 0xfffd, 0xffff, 0x10000, 0x1f3a8, 0x10ffff};
    if (tries(dice, HAS_NON_ASCII, 2)) {
        char *character = pool_take(&dice->owner->pool, 5);
        fxl_utf8_encode(character, PICK(dice, edges));
        return character;
    }
    return may_have(dice, HAS_PUNCTUATION) ? PICK(dice, marks) : "Z";
}

struct fxt_bytes text_of_length(struct dice *dice, size_t length) {
    struct fxt_string plain = distinct_text(dice->owner, fxl_random(&dice->state), length);
    uint8_t *text = pool_copy(&dice->owner->pool, plain.text, length);
    const char *piece = special_piece(dice);
    size_t size = strlen(piece);
    if (size <= length && !one_in(dice, 3)) {
        const size_t places[] = {0, length - size, roll(dice, length - size + 1)};
        bool throughout = one_in(dice, 4);
        size_t at = throughout ? roll(dice, size) : PICK(dice, places);
        for (; at + size <= length; at += throughout ? size : length) {
            memcpy(text + at, piece, size); /* NOLINT(bugprone-not-null-terminated-result) */
        }
    }
    return (struct fxt_bytes){text, length};
}

/* A prefix, or the same but for one letter or its case. */
static struct fxt_bytes twin_of(struct dice *dice, struct fxt_bytes old) {
    uint8_t *text = pool_copy(&dice->owner->pool, old.data, old.length);
    size_t at = one_in(dice, 3) ? old.length - 1 : roll(dice, old.length);
    if (at > 0 && one_in(dice, 4)) {
        return (struct fxt_bytes){text, at};
    }
    if (text[at] >= 'a' && text[at] < 'z') {
        text[at] = (uint8_t)(one_in(dice, 3) ? text[at] - 'a' + 'A' : text[at] + 1);
    }
    return (struct fxt_bytes){text, old.length};
}

static struct fxt_bytes with_piece(struct dice *dice, struct fxt_bytes old, const char *piece,
                                   size_t size) {
    uint8_t *text = pool_take(&dice->owner->pool, old.length + size);
    size_t at = one_in(dice, 2) ? old.length : roll(dice, old.length + 1);
    at = fxl_utf8_valid_prefix(old.data, at);
    memcpy(text, old.data, at);
    memcpy(text + at, piece, size);
    memcpy(text + at + size, old.data + at, old.length - at);
    return (struct fxt_bytes){text, old.length + size};
}

struct fxt_bytes draw_text(struct dice *dice, size_t most) {
    static const char *const not_utf8[] = {"\xff",         "\x80",     "\xc0\x80",
                                           "\xed\xa0\x80", "\xe2\x82", "\xf4\x90\x80\x80"};
    struct fxt_bytes text;
    if (dice->text_count > 0 && one_in(dice, 2)) {
        text = dice->texts[roll(dice, dice->text_count) % REMEMBERED];
        text = text.length > 0 && one_in(dice, 2) ? twin_of(dice, text) : text;
    } else if (one_in(dice, 16)) {
        text = bytes_of(text_of(special_piece(dice)));
    } else {
        text = text_of_length(dice, draw_length(dice, most));
    }
    if (tries(dice, HAS_DOUBT, 12)) {
        text = with_piece(dice, text, "", 1);
    }
    text.length = fxl_utf8_valid_prefix(text.data, text.length < most ? text.length : most);
    dice->texts[dice->text_count++ % REMEMBERED] = text;
    if (tries(dice, HAS_ERROR, 24)) {
        const char *piece = PICK(dice, not_utf8);
        text = with_piece(dice, text, piece, strlen(piece));
    }
    return text;
}

/* Noise, with words in it that are zero, repeated, or look like the start of a trace. */
struct fxt_bytes bytes_of_length(struct dice *dice, size_t length) {
    struct fxt_bytes noisy = distinct_bytes(dice->owner, fxl_random(&dice->state), length);
    uint8_t *bytes = pool_copy(&dice->owner->pool, noisy.data, length);
    if (length >= FXT_WORD_BYTES && one_in(dice, 3)) {
        size_t at = roll(dice, length / FXT_WORD_BYTES) * FXT_WORD_BYTES;
        const uint64_t words[] = {0, FXT_MAGIC,
                                  fxl_load(bytes + (at > 0 ? at - FXT_WORD_BYTES : 0), false)};
        fxl_store(bytes + at, PICK(dice, words), false);
    } else if (length > 0 && one_in(dice, 4)) {
        bytes[length - 1] = 0;
    }
    return (struct fxt_bytes){bytes, length};
}

static uint64_t draw_double(struct dice *dice) {
    static const double usual[] = {0, 1, 0.1, 1.5, 1e15, 0x1p63, 1e22, 1e300, 0x1p-1074, 0x1p-1022};
    static const uint64_t not_finite[] = {UINT64_C(0x7ff0) << 48, UINT64_C(0x7ff8) << 48};
    uint64_t bits = fxl_random(&dice->state);
    if (one_in(dice, 2)) {
        memcpy(&bits, &PICK(dice, usual), sizeof bits);
    } else if (one_in(dice, 3)) {
        bits = PICK(dice, not_finite);
    }
    return bits ^ (uint64_t)one_in(dice, 2) << 63;
}

struct value draw_value(struct dice *dice, const struct text_key *key) {
    struct value value = {0};
    if (holds_text(key)) {
        value.bytes = draw_text(dice, key->max < FXT_MAX_STRING_BYTES ? (size_t)key->max
                                                                      : FXT_MAX_STRING_BYTES);
    } else if (holds_bytes(key)) {
        size_t most = key->max < MOST_PAYLOAD_BYTES ? (size_t)key->max : MOST_PAYLOAD_BYTES;
        size_t unit = key->value == VALUE_FRAMES ? sizeof(uint64_t) : 1;
        size_t length = draw_length(dice, most);
        value.bytes = bytes_of_length(
            dice, unit * (may_have(dice, HAS_LONG) ? length : length % (LONG_BYTES / unit)));
    } else if (key->value == VALUE_DOUBLE) {
        value.number = draw_double(dice);
    } else if (key->value == VALUE_BOOL) {
        value.number = !tries(dice, HAS_ZERO, 2);
    } else if (key->value != VALUE_NONE) {
        bool is_signed = key->value == VALUE_INT32 || key->value == VALUE_INT64;
        value.number = roll_number(dice, key->max);
        value.number = is_signed && tries(dice, HAS_WIDE, 2) ? ~value.number : value.number;
    }
    return value;
}
