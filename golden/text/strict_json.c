/* Even in strict mode json-c takes NaN, single quotes and raw control characters, keeps the last of
 * two equal keys, cuts a key at a NUL, clamps integers, and replaces lone surrogates and some
 * pairs. So it gets a copy of the line whose tokens were checked and respelled. The grammar is left
 * to it.
 */
#include "text/strict_json.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/utf8.h"

enum {
    SAFE_DIGITS = 18, /* these always fit in an int64_t */
    ESCAPE_LENGTH = 6
};

struct span {
    const char *text;
    size_t length;
};

struct scan {
    const char *text;
    size_t length;
    size_t at;
    char *copy;
    size_t used;
    size_t values;
    size_t depth;
    struct span string; /* the latest, in the copy */
    struct span key;    /* likewise */
    size_t key_counts[FXT_TEXT_MAX_DEPTH + 1];
    struct span (*keys)[FXT_TEXT_MAX_KEYS]; /* by depth */
    struct text_problem *problem;
};

int fxt_text_hex_digit(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static size_t skip_digits(const char *text, size_t length, size_t at) {
    while (at < length && text[at] >= '0' && text[at] <= '9') {
        at++;
    }
    return at;
}

size_t fxt_text_number_length(const char *text, size_t length) {
    size_t start = length > 0 && text[0] == '-';
    size_t at = skip_digits(text, length, start);
    if (at == start || (text[start] == '0' && at > start + 1)) {
        return 0;
    }
    if (at < length && text[at] == '.') {
        start = at + 1;
        at = skip_digits(text, length, start);
    }
    if (at > start && at < length && (text[at] == 'e' || text[at] == 'E')) {
        start = at + 1 + (at + 1 < length && (text[at + 1] == '+' || text[at + 1] == '-'));
        at = skip_digits(text, length, start);
    }
    return at > start ? at : 0;
}

static bool refuse(struct scan *scan, const char *what) {
    struct text_excerpt key = fxt_text_excerpt(scan->key.text, scan->key.length);
    struct text_excerpt here = fxt_text_excerpt(scan->text + scan->at, scan->length - scan->at);
    scan->problem->key = scan->key.text ? key.text : NULL;
    TEXT_REFUSE(scan->problem, "%s at column %zu: %s", what, scan->at + 1, here.text);
    scan->problem->key = NULL;
    return false;
}

static bool over_limit(struct scan *scan, int limit, const char *what) {
    return fxt_text_fail(scan->problem, FXT_TEXT_LIMIT, "over the limit of %d %s", limit, what);
}

static void emit(struct scan *scan, const char *text, size_t length) {
    memcpy(scan->copy + scan->used, text, length);
    scan->used += length;
}

static bool take(struct scan *scan, size_t length) {
    emit(scan, scan->text + scan->at, length);
    scan->at += length;
    return true;
}

/* The code unit of the \u escape at this position, or -1. */
static long code_unit(const struct scan *scan, size_t at) {
    if (scan->length - at < ESCAPE_LENGTH || memcmp(scan->text + at, "\\u", 2) != 0) {
        return -1;
    }
    long unit = 0;
    for (size_t i = 2; i < ESCAPE_LENGTH; i++) {
        int digit = fxt_text_hex_digit(scan->text[at + i]);
        if (digit < 0) {
            return -1;
        }
        unit = unit * 16 + digit;
    }
    return unit;
}

static bool scan_escape(struct scan *scan) {
    const char *next = scan->text + scan->at + 1;
    if (scan->length - scan->at >= 2 && *next && strchr("\"\\/bfnrt", *next)) {
        return take(scan, 2);
    }
    long unit = code_unit(scan, scan->at);
    if (unit < 0) {
        return refuse(scan, "not a JSON escape");
    }
    if (unit < ' ' || unit == '"' || unit == '\\') {
        return take(scan, ESCAPE_LENGTH);
    }
    if (unit >= 0xd800 && unit <= 0xdfff) {
        long low = code_unit(scan, scan->at + ESCAPE_LENGTH);
        if (unit >= 0xdc00 || low < 0xdc00 || low > 0xdfff) {
            return refuse(scan, "a lone surrogate (give such text as {\"hex\": ...})");
        }
        unit = 0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00);
        scan->at += ESCAPE_LENGTH;
    }
    scan->used += fxl_utf8_encode(scan->copy + scan->used, (uint32_t)unit);
    scan->at += ESCAPE_LENGTH;
    return true;
}

static bool scan_character(struct scan *scan) {
    const uint8_t *bytes = (const uint8_t *)scan->text + scan->at;
    if (bytes[0] == '\\') {
        return scan_escape(scan);
    }
    if (bytes[0] < ' ') {
        return refuse(scan, "a control character that is not escaped");
    }
    if (bytes[0] < 0x80) {
        return take(scan, 1);
    }
    uint32_t code_point = 0;
    size_t size = fxl_utf8_decode(bytes, scan->length - scan->at, &code_point);
    return size > 0 ? take(scan, size)
                    : refuse(scan, "not UTF-8 (save the file as UTF-8, or use {\"hex\": ...})");
}

static bool scan_string(struct scan *scan) {
    size_t opening = scan->at;
    take(scan, 1);
    size_t start = scan->used;
    while (scan->at < scan->length && scan->text[scan->at] != '"') {
        if (!scan_character(scan)) {
            return false;
        }
    }
    if (scan->at == scan->length) {
        scan->at = opening;
        return refuse(scan, "a string without its closing quote");
    }
    scan->string = (struct span){scan->copy + start, scan->used - start};
    return take(scan, 1);
}

static bool has_escaped_nul(struct span string) {
    for (size_t at = 0; at + ESCAPE_LENGTH <= string.length; at++) {
        if (string.text[at] == '\\' && memcmp(string.text + at++, "\\u0000", ESCAPE_LENGTH) == 0) {
            return true;
        }
    }
    return false;
}

/* The string before a colon is a key. Comments may repeat. */
static bool scan_colon(struct scan *scan) {
    struct span key = scan->string;
    scan->string.text = NULL;
    if (!key.text) {
        return refuse(scan, "a colon without a key");
    }
    struct span *keys = scan->keys[scan->depth];
    size_t *count = &scan->key_counts[scan->depth];
    scan->key = key;
    scan->values--;
    if (*count == FXT_TEXT_MAX_KEYS) {
        return over_limit(scan, FXT_TEXT_MAX_KEYS, "keys in an object");
    }
    if (has_escaped_nul(key)) {
        return refuse(scan, "a NUL in the key");
    }
    for (size_t i = 0; i < *count && key.text[0] != '#'; i++) {
        if (keys[i].length == key.length && memcmp(keys[i].text, key.text, key.length) == 0) {
            return refuse(scan, "given twice, again");
        }
    }
    keys[(*count)++] = key;
    return take(scan, 1);
}

static bool scan_number(struct scan *scan) {
    const char *text = scan->text + scan->at;
    size_t length = fxt_text_number_length(text, scan->length - scan->at);
    if (length == 0) {
        bool named = text[0] == 'N' || text[0] == 'I' ||
                     (scan->length - scan->at > 1 && memcmp(text, "-I", 2) == 0);
        return refuse(scan, named ? "not a JSON value (put NaN and Infinity in quotes)"
                                  : "not a JSON value");
    }
    bool negative = text[0] == '-';
    bool whole = skip_digits(text, length, negative) == length;
    take(scan, length);
    if (whole && (length > SAFE_DIGITS || (negative && text[1] == '0'))) {
        emit(scan, TEXT_EXACT_SUFFIX, strlen(TEXT_EXACT_SUFFIX));
    }
    return true;
}

static bool scan_scalar(struct scan *scan) {
    static const char *const literals[] = {"true", "false", "null"};
    bool taken = false;
    for (size_t i = 0; i < COUNT_OF(literals) && !taken; i++) {
        size_t length = strlen(literals[i]);
        taken = scan->length - scan->at >= length &&
                memcmp(scan->text + scan->at, literals[i], length) == 0 && take(scan, length);
    }
    if (!taken && !scan_number(scan)) {
        return false;
    }
    const char *next = scan->text + scan->at;
    return scan->at == scan->length || (*next && strchr(" \t\r\n,]}", *next)) ||
           refuse(scan, "not JSON");
}

static bool scan_comma(struct scan *scan) {
    size_t at = scan->at + 1;
    while (at < scan->length && scan->text[at] == ' ') {
        at++;
    }
    bool trailing = at < scan->length && (scan->text[at] == '}' || scan->text[at] == ']');
    return trailing ? refuse(scan, "a comma with nothing after it") : take(scan, 1);
}

static bool scan_token(struct scan *scan) {
    switch (scan->text[scan->at]) {
    case ' ':
    case '\t':
    case '\r':
    case '\n':
        return take(scan, 1);
    case ',':
        return scan_comma(scan);
    case ':':
        return scan_colon(scan);
    case '}':
    case ']':
        scan->depth--;
        return take(scan, 1);
    case '{':
    case '[':
        if (scan->depth == FXT_TEXT_MAX_DEPTH) {
            return over_limit(scan, FXT_TEXT_MAX_DEPTH, "levels of nesting");
        }
        scan->values++;
        scan->key_counts[++scan->depth] = 0;
        return take(scan, 1);
    case '"':
        scan->values++;
        return scan_string(scan);
    default:
        scan->values++;
        return scan_scalar(scan);
    }
}

static bool scan_line(struct scan *scan) {
    if (scan->length > 0 && scan->text[0] == '[') {
        return refuse(scan,
                      "expected one JSON object a line (jq -c '.[]' makes that), not an array");
    }
    if (scan->length == 0 || scan->text[0] != '{') {
        return refuse(scan, "expected one JSON object a line, but found other text");
    }
    do {
        if (!scan_token(scan)) {
            return false;
        }
        if (scan->values > FXT_TEXT_MAX_VALUES) {
            return over_limit(scan, FXT_TEXT_MAX_VALUES, "values in a line");
        }
    } while (scan->depth > 0 && scan->at < scan->length);
    if (scan->depth > 0) {
        return TEXT_REFUSE(scan->problem,
                           "the object does not end on this line; write one object a line");
    }
    scan->key.text = NULL;
    scan->key.length = 0;
    return scan->at == scan->length || refuse(scan, "text after the object");
}

static struct json_object *parse_copy(struct json_tokener *tokener, struct scan *scan) {
    json_tokener_reset(tokener);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    struct json_object *object = json_tokener_parse_ex(tokener, scan->copy, (int)scan->used);
    enum json_tokener_error error = json_tokener_get_error(tokener);
    if (!object && error == json_tokener_success) {
        fxt_text_no_memory(scan->problem);
    } else if (!object) {
        size_t at = json_tokener_get_parse_end(tokener);
        at = at < scan->used ? at : scan->used;
        TEXT_REFUSE(scan->problem, "not JSON (%s) near column %zu: %s",
                    json_tokener_error_desc(error), at + 1,
                    fxt_text_excerpt(scan->copy + at, scan->used - at).text);
    }
    return object;
}

struct json_object *fxt_text_parse_json(struct json_tokener *tokener, const char *text,
                                        size_t length, struct text_problem *problem) {
    struct span keys[FXT_TEXT_MAX_DEPTH + 1][FXT_TEXT_MAX_KEYS];
    struct scan scan = {.text = text, .length = length, .keys = keys, .problem = problem};
    /* A suffix at most doubles a number, and the count of numbers is limited. */
    size_t most = (FXT_TEXT_MAX_VALUES + 1) * strlen(TEXT_EXACT_SUFFIX);
    scan.copy = malloc(length + (length < most ? length : most) + 1);
    if (!scan.copy) {
        fxt_text_no_memory(problem);
        return NULL;
    }
    struct json_object *object = scan_line(&scan) ? parse_copy(tokener, &scan) : NULL;
    free(scan.copy);
    return object;
}
