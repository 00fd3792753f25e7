#include "records/flatten.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/map.h"
#include "core/utf8.h"
#include "json/output.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum {
    ELLIPSIS_BYTES = sizeof ELLIPSIS - 1,
    ESCAPE_BYTES = 4,
    SUFFIX_BYTES = 12, /* "#", a number and a NUL */
    /* At worst every name is inline, and each part has a header, a value and padding. */
    PART_BYTES = FLAT_NAME_BYTES + SUFFIX_BYTES + 3 * FXT_WORD_BYTES,
    TEXT_BYTES = FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES - (FXT_MAX_ARGUMENTS + 3) * PART_BYTES,
    /* A long text leaves this much to each argument after it, and to the JSON string. */
    KEPT_FOR_ARGUMENT = 128,
    KEPT_FOR_REST = 2048,
    CLOSING_BYTES = 40, /* for the count of omitted values and the brace */
    SHORTEST_CUT = 16,
    /* Each name takes a slot, and at least 6 bytes of the record. */
    USE_SLOTS = 8192
};

struct name {
    size_t length;
    bool cut;
    bool escaped;
};

struct level {
    struct name path;
    enum flat_container container;
    uint64_t count;
};

/* A slot in the table of an event's names. Unlike fxl_map, that table allocates nothing, so
 * flattening cannot fail, and it is emptied for each event at no cost. */
struct use {
    uint64_t event; /* the slot is free in any other */
    uint64_t hash;
    uint32_t count;
};

struct flattener {
    struct flat_losses losses;
    struct level levels[FLAT_MOST_LEVELS + 1];
    size_t depth;
    size_t excess_depth;
    char path[FLAT_NAME_BYTES];
    struct name next; /* the path of the next value */

    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    size_t count;
    char names[FLAT_ARGUMENTS][FLAT_NAME_BYTES + SUFFIX_BYTES];
    char texts[TEXT_BYTES];
    size_t text_bytes;
    uint64_t omitted;
    uint64_t event;
    uint64_t multiplier;
    struct use uses[USE_SLOTS];
    struct text_output rest; /* never fills, so it needs no sink */
};

/* Appends bytes as valid text without NUL. If they do not fit, the text ends in an ellipsis. */
static void append_clean(char *text, struct name *state, size_t capacity, const char *bytes,
                         size_t length) {
    for (size_t at = 0; at < length && !state->cut;) {
        uint32_t code_point = (uint8_t)bytes[at];
        size_t size = code_point < 0x80
                          ? 1
                          : fxl_utf8_decode((const uint8_t *)bytes + at, length - at, &code_point);
        bool escapes = size == 0 || code_point == 0;
        if (state->length + (escapes ? ESCAPE_BYTES : size) + ELLIPSIS_BYTES > capacity) {
            memcpy(text + state->length, ELLIPSIS, ELLIPSIS_BYTES);
            state->length += ELLIPSIS_BYTES;
            state->cut = true;
        } else if (escapes) {
            snprintf(text + state->length, ESCAPE_BYTES + 1, "\\x%02x", (uint8_t)bytes[at++]);
            state->length += ESCAPE_BYTES;
            state->escaped = true;
        } else {
            while (size-- > 0) {
                text[state->length++] = bytes[at++];
            }
        }
    }
}

static void count_changes(struct flattener *flat, struct name name) {
    flat->losses.cut += name.cut;
    flat->losses.escaped += name.escaped;
}

struct flattener *flattener_new(void) {
    struct flattener *flat = calloc(1, sizeof *flat);
    if (flat) {
        flat->event = 1;
        flat->multiplier = fxl_hash_multiplier(flat);
    }
    return flat;
}

const struct flat_losses *flattener_losses(const struct flattener *flat) {
    return &flat->losses;
}

struct fxt_string flatten_label(struct flattener *flat, struct flat_label *label, const char *bytes,
                                size_t length) {
    struct name name = {0};
    append_clean(label->text, &name, sizeof label->text, bytes, length);
    count_changes(flat, name);
    return (struct fxt_string){.text = label->text, .length = name.length};
}

/* Once one value is omitted, so are all after it, at no cost. */
bool flatten_is_omitting(const struct flattener *flat) {
    return flat->excess_depth > 0 || (flat->omitted > 0 && flat->count == FLAT_ARGUMENTS);
}

void flatten_name(struct flattener *flat, const char *name, size_t length) {
    if (flatten_is_omitting(flat)) {
        return;
    }
    flat->next = flat->levels[flat->depth].path;
    if (flat->next.length > 0 && length > 0) {
        append_clean(flat->path, &flat->next, sizeof flat->path, ".", 1);
    }
    append_clean(flat->path, &flat->next, sizeof flat->path, name, length);
}

void flatten_key(struct flattener *flat, const char *name) {
    flatten_name(flat, name, strlen(name));
}

/* Completes the path of the next value or container. */
static struct name take_path(struct flattener *flat) {
    struct level *level = &flat->levels[flat->depth];
    if (level->container == FLAT_ARRAY && !flatten_is_omitting(flat)) {
        char digits[20];
        size_t at = sizeof digits;
        for (uint64_t rest = level->count; rest > 0 || at == sizeof digits; rest /= 10) {
            digits[--at] = (char)('0' + rest % 10);
        }
        flatten_name(flat, digits + at, sizeof digits - at);
    }
    level->count++;
    struct name path = flat->next;
    flat->next = level->path;
    return path;
}

/* How often this event has had the name, this time included. A hash of 64 bits stands for it. */
static uint32_t count_use(struct flattener *flat, const char *name, size_t length) {
    uint64_t hash = fxl_mix_bytes(0, name, length, flat->multiplier);
    struct use *use = &flat->uses[hash % USE_SLOTS];
    for (size_t step = 1; use->event == flat->event && use->hash != hash; step++) {
        use = &flat->uses[(hash + step) % USE_SLOTS];
    }
    if (use->event != flat->event) {
        *use = (struct use){.event = flat->event, .hash = hash};
    }
    return ++use->count;
}

static bool is_reserved(const char *name, size_t length) {
    return fxl_text_is(name, length, FLAT_REST_NAME) ||
           fxl_text_is(name, length, FLAT_OMITTED_NAME);
}

/* Viewers and JSON parsers keep only one value of a name. Returns the length. */
static size_t make_unique(struct flattener *flat, struct name path, char *name) {
    memcpy(name, flat->path, path.length);
    for (;;) {
        uint32_t copy = count_use(flat, name, path.length) + is_reserved(name, path.length);
        if (copy == 1) {
            return path.length;
        }
        size_t length =
            path.length + (size_t)snprintf(name + path.length, SUFFIX_BYTES, "#%" PRIu32, copy);
        if (count_use(flat, name, length) == 1) {
            return length;
        }
    }
}

static void add_argument(struct flattener *flat, struct name path, struct fxt_argument value) {
    char *name = flat->names[flat->count];
    size_t length = make_unique(flat, path, name);
    if (value.type == FXT_ARG_STRING) {
        size_t later = FLAT_ARGUMENTS - 1 - flat->count;
        size_t room = TEXT_BYTES - flat->text_bytes - later * KEPT_FOR_ARGUMENT - KEPT_FOR_REST;
        char *text = flat->texts + flat->text_bytes;
        struct name state = {0};
        append_clean(text, &state, room, value.as.string.text, value.as.string.length);
        count_changes(flat, state);
        value.as.string = (struct fxt_string){.text = text, .length = state.length};
        flat->text_bytes += state.length;
    }
    count_changes(flat, path);
    value.name = (struct fxt_string){.text = name, .length = length};
    flat->arguments[flat->count++] = value;
}

static size_t rest_limit(const struct flattener *flat) {
    return TEXT_BYTES - flat->text_bytes - CLOSING_BYTES;
}

/* JSON's escapes make the length hard to foresee, so a text that proves too long is tried again. */
static bool pack_text(struct flattener *flat, struct fxt_string string) {
    struct text_output *out = &flat->rest;
    size_t start = out->used;
    char *text = flat->texts + flat->text_bytes;
    size_t room = start < rest_limit(flat) ? rest_limit(flat) - start : 0;
    while (room >= SHORTEST_CUT) {
        struct name state = {0};
        /* Six bytes for each of these is the most that the buffer takes without a flush. */
        size_t most = (TEXT_OUTPUT_BYTES - start) / 6 - 1;
        append_clean(text, &state, room < most ? room : most, string.text, string.length);
        fxt_text_put_text(out, text, state.length);
        if (out->used <= rest_limit(flat)) {
            count_changes(flat, state);
            return true;
        }
        out->used = start;
        room = state.length / 2;
    }
    return false;
}

static bool pack_value(struct flattener *flat, const struct fxt_argument *value) {
    struct text_output *out = &flat->rest;
    char address[24];
    uint64_t bits = 0;
    switch (value->type) {
    case FXT_ARG_STRING:
        return pack_text(flat, value->as.string);
    case FXT_ARG_INT32:
    case FXT_ARG_INT64:
        fxt_text_put_signed(out, value->as.int_value);
        break;
    case FXT_ARG_UINT32:
    case FXT_ARG_UINT64:
        fxt_text_put_unsigned(out, value->as.uint_value);
        break;
    case FXT_ARG_DOUBLE:
        memcpy(&bits, &value->as.double_value, sizeof bits);
        fxt_text_put_double(out, bits);
        break;
    case FXT_ARG_POINTER:
        snprintf(address, sizeof address, "\"0x%" PRIx64 "\"", value->as.uint_value);
        fxt_text_puts(out, address);
        break;
    case FXT_ARG_BOOL:
        fxt_text_puts(out, value->as.bool_value ? "true" : "false");
        break;
    default:
        fxt_text_puts(out, "null");
    }
    return out->used <= rest_limit(flat);
}

static void put_key(struct text_output *out, const char *name, size_t length) {
    fxt_text_puts(out, out->used == 0 ? "{" : ",");
    fxt_text_put_text(out, name, length);
    fxt_text_puts(out, ":");
}

static bool pack(struct flattener *flat, struct name path, const struct fxt_argument *value) {
    size_t start = flat->rest.used;
    char name[FLAT_NAME_BYTES + SUFFIX_BYTES];
    put_key(&flat->rest, name, make_unique(flat, path, name));
    if (!pack_value(flat, value)) {
        flat->rest.used = start;
        return false;
    }
    count_changes(flat, path);
    flat->losses.packed++;
    return true;
}

static void add_at(struct flattener *flat, struct name path, struct fxt_argument value) {
    if (!flatten_is_omitting(flat) && flat->count < FLAT_ARGUMENTS) {
        add_argument(flat, path, value);
    } else if (flatten_is_omitting(flat) || !pack(flat, path, &value)) {
        flat->omitted++;
    }
}

static void add(struct flattener *flat, struct fxt_argument value) {
    add_at(flat, take_path(flat), value);
}

static struct fxt_argument text_argument(const char *bytes, size_t length) {
    return (struct fxt_argument){.type = FXT_ARG_STRING,
                                 .as.string = {.text = bytes, .length = length}};
}

void flatten_open(struct flattener *flat, enum flat_container container) {
    struct name path = take_path(flat);
    if (flat->depth == FLAT_MOST_LEVELS) {
        flat->excess_depth++;
        return;
    }
    flat->levels[++flat->depth] = (struct level){.path = path, .container = container};
    flat->next = path;
}

void flatten_close(struct flattener *flat) {
    if (flat->excess_depth > 0) {
        flat->excess_depth--;
        return;
    }
    struct level level = flat->levels[flat->depth--];
    flat->next = flat->levels[flat->depth].path;
    if (level.count == 0) {
        add_at(flat, level.path, text_argument(level.container == FLAT_ARRAY ? "[]" : "{}", 2));
    }
}

void flatten_null(struct flattener *flat) {
    add(flat, (struct fxt_argument){.type = FXT_ARG_NULL});
}

void flatten_bool(struct flattener *flat, bool value) {
    add(flat, (struct fxt_argument){.type = FXT_ARG_BOOL, .as.bool_value = value});
}

void flatten_signed(struct flattener *flat, int64_t value) {
    bool narrow = value >= INT32_MIN && value <= INT32_MAX;
    add(flat, (struct fxt_argument){.type = narrow ? FXT_ARG_INT32 : FXT_ARG_INT64,
                                    .as.int_value = value});
}

void flatten_unsigned(struct flattener *flat, uint64_t value) {
    add(flat, (struct fxt_argument){.type = value <= UINT32_MAX ? FXT_ARG_UINT32 : FXT_ARG_UINT64,
                                    .as.uint_value = value});
}

void flatten_double(struct flattener *flat, double value) {
    add(flat, (struct fxt_argument){.type = FXT_ARG_DOUBLE, .as.double_value = value});
}

void flatten_pointer(struct flattener *flat, uint64_t address) {
    add(flat, (struct fxt_argument){.type = FXT_ARG_POINTER, .as.uint_value = address});
}

void flatten_text(struct flattener *flat, const char *bytes, size_t length) {
    add(flat, text_argument(bytes, length));
}

void flatten_blob(struct flattener *flat, uint64_t size) {
    flat->losses.blobs++;
    flatten_unsigned(flat, size);
}

void flatten_omit(struct flattener *flat, uint64_t count) {
    flat->omitted += count;
}

void flatten_finish(struct flattener *flat, struct fxt_record *record) {
    struct text_output *out = &flat->rest;
    if (flat->omitted > 0) {
        put_key(out, FLAT_OMITTED_NAME, sizeof FLAT_OMITTED_NAME - 1);
        fxt_text_put_unsigned(out, flat->omitted);
    }
    if (out->used > 0) {
        fxt_text_puts(out, "}");
        flat->arguments[flat->count] = text_argument(out->buffer, out->used);
        flat->arguments[flat->count++].name =
            (struct fxt_string){.text = FLAT_REST_NAME, .length = sizeof FLAT_REST_NAME - 1};
    }
    record->arguments = flat->arguments;
    record->argument_count = flat->count;

    flat->losses.omitted += flat->omitted;
    flat->omitted = 0;
    flat->event++;
    flat->count = 0;
    flat->text_bytes = 0;
    flat->depth = 0;
    flat->excess_depth = 0;
    flat->next = (struct name){0};
    out->used = 0;
}
