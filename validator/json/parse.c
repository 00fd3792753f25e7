#include "json/parse.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/bytes.h"
#include "core/numbers.h"
#include "core/utf8.h"

enum {
    ESCAPE_LENGTH = 6 /* \u and four digits */
};

struct parser {
    const char *text;
    size_t length;
    size_t at;
    size_t line;
    size_t line_start;
    size_t depth;
    size_t values;
    struct fxl_json *open;        /* the innermost array or object that has not ended */
    const struct fxl_json **link; /* where the next value goes */
    const struct fxl_json_rules *rules;
    struct fxl_arena *arena;
    struct fxl_json_failure *failure;
};

static struct fxl_json_place here(const struct parser *parser) {
    return (struct fxl_json_place){parser->at, parser->line, parser->at - parser->line_start + 1};
}

static bool fail(struct parser *parser, enum fxl_json_fault fault, const char *what) {
    bool ended = fault == FXL_JSON_SYNTAX && parser->at == parser->length;
    parser->failure->fault = ended ? FXL_JSON_CUT_SHORT : fault;
    parser->failure->what = ended ? "the JSON is cut short" : what;
    parser->failure->place = here(parser);
    return false;
}

static bool within(struct parser *parser, size_t count, size_t limit, const char *what) {
    parser->failure->limit = limit;
    return count <= limit || fail(parser, FXL_JSON_LIMIT, what);
}

static void *allocate(struct parser *parser, size_t count, size_t size) {
    void *memory = fxl_arena_take(parser->arena, count, size);
    if (!memory) {
        fail(parser, FXL_JSON_NO_MEMORY, "out of memory");
    }
    return memory;
}

/* Skips white space, and returns the next byte, or NUL at the end. */
static char peek(struct parser *parser) {
    for (; parser->at < parser->length; parser->at++) {
        char byte = parser->text[parser->at];
        if (byte == '\n') {
            parser->line++;
            parser->line_start = parser->at + 1;
        } else if (byte != ' ' && byte != '\t' && byte != '\r') {
            return byte;
        }
    }
    return '\0';
}

static bool take(struct parser *parser, char wanted) {
    bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

/* Takes a \u escape and returns its code unit, or returns -1. */
static long take_code_unit(struct parser *parser) {
    const char *text = parser->text + parser->at;
    if (parser->length - parser->at < ESCAPE_LENGTH || memcmp(text, "\\u", 2) != 0) {
        return -1;
    }
    long unit = 0;
    for (size_t i = 2; i < ESCAPE_LENGTH; i++) {
        if (fxl_hex_digit(text[i]) < 0) {
            return -1;
        }
        unit = unit * 16 + fxl_hex_digit(text[i]);
    }
    parser->at += ESCAPE_LENGTH;
    return unit;
}

static bool read_escape(struct parser *parser, uint32_t *code_point) {
    static const char letters[] = "\"\\/bfnrt";
    size_t start = parser->at;
    const char *letter = memchr(letters, parser->text[start + 1], sizeof letters - 1);
    if (letter) {
        *code_point = (uint8_t) "\"\\/\b\f\n\r\t"[letter - letters];
        parser->at += 2;
        return true;
    }
    long unit = take_code_unit(parser);
    if (unit >= 0xd800 && unit <= 0xdfff) {
        long low = take_code_unit(parser);
        if (unit >= 0xdc00 || low < 0xdc00 || low > 0xdfff) {
            parser->at = start;
            return fail(parser, FXL_JSON_LONE_SURROGATE, "a lone surrogate");
        }
        unit = 0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00);
    }
    *code_point = (uint32_t)unit;
    return unit >= 0 || fail(parser, FXL_JSON_SYNTAX, "not a JSON escape");
}

static bool read_character(struct parser *parser, uint32_t *code_point) {
    const uint8_t *bytes = (const uint8_t *)parser->text + parser->at;
    if (bytes[0] == '\\') {
        return read_escape(parser, code_point);
    }
    if (bytes[0] < ' ') {
        return fail(parser, FXL_JSON_SYNTAX, "a control character that is not escaped");
    }
    size_t size = fxl_utf8_decode(bytes, parser->length - parser->at, code_point);
    parser->at += size;
    return size > 0 || fail(parser, FXL_JSON_NOT_UTF8, "not UTF-8");
}

/* The bytes at the start that stand for themselves. */
static size_t plain_prefix(const char *text, size_t length) {
    size_t count = 0;
    while (count < length && text[count] >= ' ' && text[count] <= '~' && text[count] != '\\') {
        count++;
    }
    return count;
}

static bool read_string(struct parser *parser, const char **text, size_t *length) {
    size_t end = parser->at + 1;
    while (end < parser->length && parser->text[end] != '"') {
        end += parser->text[end] == '\\' ? 2 : 1;
    }
    if (end >= parser->length) {
        return fail(parser, FXL_JSON_SYNTAX, "a string without its closing quote");
    }
    /* Decoding never lengthens a string, and the opening quote leaves room for the NUL. */
    char *decoded = allocate(parser, end - parser->at, 1);
    *text = decoded;
    *length = 0;
    for (parser->at++; decoded && parser->at < end;) {
        uint32_t code_point = 0;
        size_t plain = plain_prefix(parser->text + parser->at, end - parser->at);
        memcpy(decoded + *length, parser->text + parser->at, plain);
        *length += plain;
        parser->at += plain;
        if (parser->at == end) {
            break;
        }
        if (!read_character(parser, &code_point)) {
            return false;
        }
        *length += fxl_utf8_encode(decoded + *length, code_point);
    }
    parser->at++;
    return decoded != NULL;
}

static size_t skip_digits(const char *text, size_t length, size_t at) {
    while (at < length && text[at] >= '0' && text[at] <= '9') {
        at++;
    }
    return at;
}

size_t fxl_json_number_length(const char *text, size_t length) {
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

static bool read_number_or_word(struct parser *parser, struct fxl_json *value) {
    static const char *const words[] = {"null", "true", "false"};
    const char *text = parser->text + parser->at;
    size_t left = parser->length - parser->at;
    value->type = FXL_JSON_NUMBER;
    value->length = fxl_json_number_length(text, left);
    for (size_t i = 0; i < COUNT_OF(words) && value->length == 0; i++) {
        if (fxl_starts_with(text, left, words[i])) {
            value->type = i == 0 ? FXL_JSON_NULL : FXL_JSON_BOOL;
            value->length = strlen(words[i]);
        }
    }
    if (value->length == 0) {
        bool named = fxl_starts_with(text, left, "N") || fxl_starts_with(text, left, "I") ||
                     fxl_starts_with(text, left, "-I");
        return fail(parser, FXL_JSON_SYNTAX,
                    named ? "not a JSON value (put NaN and Infinity in quotes)"
                          : "not a JSON value");
    }
    char *copy = allocate(parser, value->length + 1, 1);
    value->text = copy ? memcpy(copy, text, value->length) : NULL;
    parser->at += value->length;
    return copy != NULL;
}

static bool read_key(struct parser *parser, struct fxl_json *member) {
    size_t length = 0;
    if (peek(parser) != '"') {
        return fail(parser, FXL_JSON_SYNTAX, "not JSON: expected a key in double quotes");
    }
    if (!within(parser, parser->open->count, parser->rules->max_keys, "keys in an object") ||
        !read_string(parser, &member->key, &length)) {
        return false;
    }
    parser->failure->key = member->key;
    if (strlen(member->key) != length) {
        parser->at = member->place.offset;
        return fail(parser, FXL_JSON_SYNTAX, "a NUL in the key");
    }
    return take(parser, ':') || fail(parser, FXL_JSON_SYNTAX, "not JSON: expected a colon");
}

/* Reads a whole item or member, or as far as the opening bracket of its value. */
static bool read_item(struct parser *parser) {
    struct fxl_json *value = allocate(parser, 1, sizeof *value);
    if (!value) {
        return false;
    }
    peek(parser);
    value->place = here(parser);
    value->parent = parser->open;
    *parser->link = value;
    parser->link = &value->next;
    if (parser->open) {
        parser->open->count++;
    }
    if (!within(parser, ++parser->values, parser->rules->max_values, "values") ||
        (fxl_json_is(parser->open, FXL_JSON_OBJECT) && !read_key(parser, value))) {
        return false;
    }
    char first = peek(parser);
    if (first == '"') {
        value->type = FXL_JSON_STRING;
        return read_string(parser, &value->text, &value->length);
    }
    if (first != '{' && first != '[') {
        return read_number_or_word(parser, value);
    }
    value->type = first == '{' ? FXL_JSON_OBJECT : FXL_JSON_ARRAY;
    value->text = parser->text + parser->at++;
    parser->open = value;
    parser->link = &value->first;
    return within(parser, ++parser->depth, parser->rules->max_depth, "levels of nesting");
}

static int compare_members(const void *left, const void *right) {
    const struct fxl_json *a = *(const struct fxl_json *const *)left;
    const struct fxl_json *b = *(const struct fxl_json *const *)right;
    int order = strcmp(a->key, b->key);
    return order != 0 ? order : compare_numbers(a->place.offset, b->place.offset);
}

/* Sorts the keys, so that a large object does not take quadratic time. */
static bool has_distinct_keys(struct parser *parser, const struct fxl_json *object) {
    const size_t size = sizeof(const struct fxl_json *);
    const struct fxl_json **members =
        (const struct fxl_json **)allocate(parser, object->count, size);
    if (!members) {
        return false;
    }
    size_t count = 0;
    FXL_JSON_FOR_EACH (member, object) {
        if (member->key[0] != '#' || !parser->rules->has_comments) {
            members[count++] = member;
        }
    }
    qsort((void *)members, count, size, compare_members);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(members[i - 1]->key, members[i]->key) == 0) {
            fail(parser, FXL_JSON_REPEATED_KEY, "a repeated key");
            parser->failure->key = members[i]->key;
            parser->failure->place = members[i]->place;
            return false;
        }
    }
    return true;
}

static bool read_comma(struct parser *parser) {
    if (!take(parser, ',')) {
        return fail(parser, FXL_JSON_SYNTAX, "not JSON: expected a comma or a closing bracket");
    }
    char next = peek(parser);
    return (next != '}' && next != ']') ||
           fail(parser, FXL_JSON_SYNTAX, "a comma with nothing after it");
}

/* Reads closing brackets and a comma, up to the next item or the end of the outermost value. */
static bool find_next_item(struct parser *parser) {
    while (parser->open) {
        struct fxl_json *open = parser->open;
        if (!take(parser, open->type == FXL_JSON_OBJECT ? '}' : ']')) {
            return open->count == 0 || read_comma(parser);
        }
        if (open->type == FXL_JSON_OBJECT && !has_distinct_keys(parser, open)) {
            return false;
        }
        open->length = (size_t)(parser->text + parser->at - open->text);
        parser->open = open->parent;
        parser->link = &open->next;
        parser->depth--;
    }
    parser->failure->key = NULL;
    peek(parser);
    return parser->at == parser->length ||
           fail(parser, FXL_JSON_TEXT_AFTER, "more follows the document");
}

const struct fxl_json *fxl_json_parse(const char *text, size_t length,
                                      const struct fxl_json_rules *rules, struct fxl_arena *arena,
                                      struct fxl_json_failure *failure) {
    const struct fxl_json *root = NULL;
    struct parser parser = {.text = text,
                            .length = length,
                            .line = 1,
                            .link = &root,
                            .rules = rules,
                            .arena = arena,
                            .failure = failure};
    *failure = (struct fxl_json_failure){0};
    do {
        if (!read_item(&parser) || !find_next_item(&parser)) {
            return NULL;
        }
    } while (parser.open);
    return root;
}

const struct fxl_json *fxl_json_get(const struct fxl_json *object, const char *key) {
    const struct fxl_json *member = fxl_json_is(object, FXL_JSON_OBJECT) ? object->first : NULL;
    while (member && strcmp(member->key, key) != 0) {
        member = member->next;
    }
    return member;
}

bool fxl_json_equals(const struct fxl_json *json, const char *text) {
    return fxl_json_is(json, FXL_JSON_STRING) && strcmp(json->text, text) == 0 &&
           json->length == strlen(text);
}

void fxl_json_add_path(struct fxl_text *text, const struct fxl_json *json) {
    const struct fxl_json *outer = json;
    while (outer->parent) {
        outer = outer->parent;
    }
    while (outer != json) {
        const struct fxl_json *step = json;
        while (step->parent != outer) {
            step = step->parent;
        }
        if (step->key) {
            fxl_text_add(text, "%s", outer->parent ? "." : "");
            fxl_text_escape(text, step->key, strlen(step->key));
        } else {
            size_t index = 0;
            for (const struct fxl_json *item = outer->first; item != step; item = item->next) {
                index++;
            }
            fxl_text_add(text, "[%zu]", index);
        }
        outer = step;
    }
}
