#include "apitrace/records/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "apitrace/reader.h"

enum {
    SHORT_PART_VALUES = 128
};

/* Longer than the flattener keeps, so that it sees and counts any cut. */
struct phrase {
    size_t length;
    char bytes[APITRACE_KEPT_TEXT_BYTES];
};

static void add_text(struct phrase *phrase, const char *separator, struct apitrace_text text) {
    struct apitrace_text pieces[] = {{separator, phrase->length > 0 ? strlen(separator) : 0}, text};
    for (size_t i = 0; i < 2; i++) {
        size_t room = sizeof phrase->bytes - phrase->length;
        size_t length = pieces[i].length < room ? pieces[i].length : room;
        memcpy(phrase->bytes + phrase->length, pieces[i].bytes, length);
        phrase->length += length;
    }
}

static void add_number(struct phrase *phrase, const char *separator, uint64_t number, bool hex) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, hex ? "0x%" PRIx64 : "%" PRIu64, number);
    add_text(phrase, separator, (struct apitrace_text){digits, (size_t)length});
}

/* Flags take their bits in the order of the signature. A flag of 0 stands for no bits at all. */
static void describe_bitmask(struct phrase *phrase, const struct apitrace_value *value) {
    uint64_t rest = value->number;
    for (size_t i = 0; i < value->signature->count; i++) {
        const struct apitrace_entry *flag = &value->signature->entries[i];
        if ((rest & flag->value) == flag->value && (flag->value != 0 || rest == 0)) {
            add_text(phrase, " | ", flag->name);
            rest &= ~flag->value;
        }
        if (rest == 0) {
            break;
        }
    }
    if (rest != 0 || phrase->length == 0) {
        add_number(phrase, " | ", rest, true);
    }
}

/* "MODULE: FUNCTION+0xOFFSET: FILE:LINE", with the details that the frame has. */
static void describe_frame(struct phrase *phrase, const struct apitrace_signature *frame) {
    static const uint8_t order[] = {APITRACE_FRAME_MODULE, APITRACE_FRAME_FUNCTION,
                                    APITRACE_FRAME_OFFSET, APITRACE_FRAME_FILE,
                                    APITRACE_FRAME_LINE};
    for (size_t place = 0; place < sizeof order; place++) {
        for (size_t i = 0; i < frame->count; i++) {
            const struct apitrace_entry *detail = &frame->entries[i];
            bool is_offset = detail->position == APITRACE_FRAME_OFFSET;
            if (detail->position == order[place] && detail->position < APITRACE_FRAME_LINE) {
                add_text(phrase, ": ", detail->name);
            } else if (detail->position == order[place]) {
                add_number(phrase, is_offset ? "+" : ":", detail->value, is_offset);
            }
        }
    }
    if (phrase->length == 0) {
        add_text(phrase, "", (struct apitrace_text){"?", 1});
    }
}

static void flatten_phrase(struct flattener *flat, const struct apitrace_value *value) {
    struct phrase phrase;
    phrase.length = 0;
    if (flatten_is_omitting(flat)) {
        flatten_null(flat);
        return;
    }
    if (value->type == APITRACE_BITMASK) {
        describe_bitmask(&phrase, value);
    } else {
        describe_frame(&phrase, value->signature);
    }
    flatten_text(flat, phrase.bytes, phrase.length);
}

static void flatten_enum(struct flattener *flat, const struct apitrace_value *value) {
    const struct apitrace_entry *entry = fxl_apitrace_enumerator(value->signature, value->number);
    if (entry) {
        flatten_text(flat, entry->name.bytes, entry->name.length);
    } else {
        flatten_signed(flat, (int64_t)value->number);
    }
}

static void flatten_real(struct flattener *flat, const struct apitrace_value *value) {
    uint32_t narrow_bits = (uint32_t)value->number;
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &value->number, sizeof wide);
    flatten_double(flat, value->type == APITRACE_FLOAT ? (double)narrow : wide);
}

/* Returns whether it opened a container. */
static bool flatten_value(struct flattener *flat, const struct apitrace_call *call,
                          const struct apitrace_value *value) {
    switch (value->type) {
    case APITRACE_NULL:
        flatten_null(flat);
        break;
    case APITRACE_FALSE:
    case APITRACE_TRUE:
        flatten_bool(flat, value->type == APITRACE_TRUE);
        break;
    case APITRACE_NEGATIVE:
        flatten_signed(flat, (int64_t)value->number);
        break;
    case APITRACE_UNSIGNED:
        flatten_unsigned(flat, value->number);
        break;
    case APITRACE_FLOAT:
    case APITRACE_DOUBLE:
        flatten_real(flat, value);
        break;
    case APITRACE_STRING:
    case APITRACE_WIDE_STRING:
        flatten_text(flat, call->text + value->text_at, (size_t)value->number);
        break;
    case APITRACE_BLOB:
        flatten_blob(flat, value->number);
        break;
    case APITRACE_ENUM:
        flatten_enum(flat, value);
        break;
    case APITRACE_BITMASK:
    case APITRACE_STACK_FRAME:
        flatten_phrase(flat, value);
        break;
    case APITRACE_POINTER:
        flatten_pointer(flat, value->number);
        break;
    default:
        flatten_open(flat, value->type == APITRACE_ARRAY ? FLAT_ARRAY : FLAT_STRUCTURE);
        return true;
    }
    return false;
}

static void flatten_part(struct flattener *flat, const struct apitrace_call *call,
                         const struct apitrace_part *part) {
    const struct apitrace_value *open[APITRACE_MOST_LEVELS + 1];
    size_t depth = 0;
    for (size_t i = 0; i < part->count; i++) {
        const struct apitrace_value *value = &call->values[part->first + i];
        for (; depth > value->depth; depth--) {
            flatten_close(flat);
        }
        if (value->member) {
            flatten_name(flat, value->member->bytes, value->member->length);
        } else if (depth > 0 && open[depth - 1]->type == APITRACE_PAIR &&
                   open[depth - 1] != value - 1) {
            flatten_key(flat, "machine");
        }
        if (flatten_value(flat, call, value)) {
            open[depth++] = value;
        }
    }
    for (; depth > 0; depth--) {
        flatten_close(flat);
    }
    flatten_omit(flat, part->omitted);
}

static void name_part(struct flattener *flat, const struct apitrace_call *call, uint64_t role) {
    char unknown[32];
    if (role >= APITRACE_RESULT) {
        flatten_key(flat, role == APITRACE_RESULT ? "return" : "backtrace");
    } else if (role < call->function->count && call->function->entries[role].name.length > 0) {
        struct apitrace_text text = call->function->entries[role].name;
        flatten_name(flat, text.bytes, text.length);
    } else {
        snprintf(unknown, sizeof unknown, "argument %" PRIu64, role);
        flatten_key(flat, unknown);
    }
}

static void flatten_mark(struct flattener *flat, const char *mark, bool is_set) {
    if (is_set) {
        flatten_key(flat, mark);
        flatten_bool(flat, true);
    }
}

static void flatten_parts(struct flattener *flat, const struct apitrace_call *call, size_t fewest,
                          size_t most) {
    for (size_t i = 0; i < call->part_count; i++) {
        if (call->parts[i].count >= fewest && call->parts[i].count <= most) {
            name_part(flat, call, call->parts[i].role);
            flatten_part(flat, call, &call->parts[i]);
        }
    }
}

/* Single values come first and long parts last, so that a long array leaves room for the others. */
void flatten_apitrace_call(struct flattener *flat, const struct apitrace_call *call) {
    flatten_key(flat, "call");
    flatten_unsigned(flat, call->number);
    flatten_mark(flat, "incomplete", !call->left);
    flatten_mark(flat, "fake", call->fake);
    flatten_parts(flat, call, 1, 1);
    flatten_parts(flat, call, 2, SHORT_PART_VALUES);
    flatten_parts(flat, call, SHORT_PART_VALUES + 1, SIZE_MAX);
}
