#include "text/parse_value.h"

#include <inttypes.h>
#include <string.h>

#include "core/words.h"

void *fxt_text_allocate(struct text_arena *arena, uint64_t size, struct text_problem *problem) {
    if (size > FXT_TEXT_MAX_LINE_BYTES - arena->used) {
        fxt_text_fail(problem, FXT_TEXT_LIMIT, "the line's values are over the limit of %d MiB",
                      FXT_TEXT_MAX_LINE_BYTES >> 20);
        return NULL;
    }
    void *taken = fxl_arena_take(&arena->memory, (size_t)size, 1);
    if (!taken) {
        fxt_text_no_memory(problem);
        return NULL;
    }
    arena->used += size;
    return taken;
}

void fxt_text_release(struct text_arena *arena) {
    fxl_arena_free(&arena->memory);
    arena->used = 0;
}

size_t fxt_text_count_keys(const struct fxl_json *object) {
    size_t count = 0;
    FXL_JSON_FOR_EACH (member, object) {
        count += member->key[0] != '#';
    }
    return count;
}

bool fxt_text_is_wrapper(const struct fxl_json *json, const char *key, size_t count) {
    return fxl_json_get(json, key) && fxt_text_count_keys(json) == count;
}

static bool is_words(enum text_spelling spelling) {
    return spelling == SPELLED_AS_BIG_WORDS || spelling == SPELLED_AS_LITTLE_WORDS;
}

/* Spaces may stand between units of this many bytes. Returns false if the text is anything else. */
static bool decode_hex(const char *text, size_t length, size_t unit, uint8_t *data, size_t *used) {
    for (size_t at = 0; at < length; at++) {
        if (text[at] == ' ' && *used % unit == 0) {
            continue;
        }
        int high = fxl_hex_digit(text[at]);
        int low = ++at < length ? fxl_hex_digit(text[at]) : -1;
        if (high < 0 || low < 0) {
            return false;
        }
        data[(*used)++] = (uint8_t)(high * 16 + low);
    }
    return *used % unit == 0;
}

static bool read_hex(const struct fxl_json *json, enum text_spelling spelling,
                     struct text_arena *arena, struct fxt_bytes *bytes,
                     struct text_problem *problem) {
    size_t length = fxl_json_is(json, FXL_JSON_STRING) ? json->length : 0;
    uint8_t *data = fxt_text_allocate(arena, length / 2, problem);
    *bytes = (struct fxt_bytes){data, 0};
    if (!data) {
        return false;
    }
    if (!fxl_json_is(json, FXL_JSON_STRING) ||
        !decode_hex(json->text, length, is_words(spelling) ? FXT_WORD_BYTES : 1, data,
                    &bytes->length)) {
        return fxt_text_expected(json,
                                 is_words(spelling) ? "a string of 16 hexadecimal digits a word"
                                                    : "a string of 2 hexadecimal digits a byte",
                                 problem);
    }
    for (size_t at = 0; spelling == SPELLED_AS_LITTLE_WORDS && at < bytes->length;
         at += FXT_WORD_BYTES) {
        fxl_store(data + at, fxl_load(data + at, true), false);
    }
    return true;
}

static bool read_spelled_out(const struct fxl_json *json, enum text_spelling spelling,
                             struct text_arena *arena, struct fxt_bytes *bytes,
                             struct text_problem *problem) {
    if (spelling != SPELLED_AS_TEXT) {
        return read_hex(json, spelling, arena, bytes, problem);
    }
    if (fxt_text_is_wrapper(json, "hex", 1)) {
        return read_hex(fxl_json_get(json, "hex"), SPELLED_AS_HEX, arena, bytes, problem);
    }
    if (!fxl_json_is(json, FXL_JSON_STRING)) {
        return fxt_text_expected(json, "a string or {\"hex\": ...}", problem);
    }
    bytes->data = (const uint8_t *)json->text;
    bytes->length = json->length;
    return true;
}

static bool check_length(uint64_t length, uint64_t max, struct text_problem *problem) {
    return length <= max ||
           TEXT_REFUSE(problem, "has %" PRIu64 " bytes, but the format holds at most %" PRIu64,
                       length, max);
}

static bool read_repeated(const struct fxl_json *json, enum text_spelling spelling, uint64_t max,
                          struct text_arena *arena, struct fxt_bytes *bytes,
                          struct text_problem *problem) {
    struct fxt_bytes pattern = {0};
    uint64_t length = 0;
    if (!fxt_text_is_wrapper(json, "length", 2)) {
        return fxt_text_expected(json, "the keys \"repeat\" and \"length\"", problem);
    }
    if (!read_spelled_out(fxl_json_get(json, "repeat"), spelling, arena, &pattern, problem) ||
        !fxt_text_read_unsigned(fxl_json_get(json, "length"), 0, UINT64_MAX, &length, problem) ||
        !check_length(length, max, problem)) {
        return false;
    }
    if (pattern.length == 0) {
        return TEXT_REFUSE(problem, "the pattern to repeat is empty");
    }
    if (is_words(spelling) && length % FXT_WORD_BYTES != 0) {
        return TEXT_REFUSE(problem, "the length of words is in bytes, so a multiple of 8");
    }
    uint8_t *data = fxt_text_allocate(arena, length, problem);
    for (size_t at = 0; data && at < length; at += pattern.length) {
        size_t left = (size_t)length - at;
        memcpy(data + at, pattern.data, left < pattern.length ? left : pattern.length);
    }
    *bytes = (struct fxt_bytes){data, (size_t)length};
    return data != NULL;
}

bool fxt_text_read_bytes(const struct fxl_json *json, enum text_spelling spelling, uint64_t max,
                         struct text_arena *arena, struct fxt_bytes *bytes,
                         struct text_problem *problem) {
    if (fxl_json_get(json, "repeat")) {
        return read_repeated(json, spelling, max, arena, bytes, problem);
    }
    return read_spelled_out(json, spelling, arena, bytes, problem) &&
           check_length(bytes->length, max, problem);
}
