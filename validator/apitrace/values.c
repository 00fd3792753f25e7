/* Values and backtraces. They are always checked, and kept if the user wants the calls. */
#include <string.h>

#include "apitrace/state.h"
#include "core/utf8.h"
#include "core/words.h"

enum {
    LONGEST_CHARACTER = 4
};

struct container {
    uint64_t count;
    uint64_t done;
    const struct apitrace_signature *structure;
};

static bool keep_text(struct apitrace_reader *reader, struct apitrace_value *value, size_t length) {
    struct apitrace_call *call = reader->call.kept;
    char *text = call->text_length <= UINT32_MAX
                     ? fxl_grow(&reader->budget, call->text, &call->text_capacity,
                                call->text_length + length + 1, 1)
                     : NULL;
    if (!text) {
        return fxl_apitrace_no_memory(reader);
    }
    call->text = text;
    memcpy(text + call->text_length, reader->scratch, length);
    value->text_at = (uint32_t)call->text_length;
    value->number = length;
    call->text_length += length;
    return true;
}

static bool skip_counted(struct apitrace_reader *reader, uint64_t *length) {
    return apitrace_varint(reader, length) && fxl_apitrace_bytes(reader, *length, NULL, 0);
}

static bool read_string(struct apitrace_reader *reader, struct apitrace_value *value) {
    struct apitrace_text text = {0};
    if (!reader->keeping) {
        return skip_counted(reader, &value->number);
    }
    return fxl_apitrace_string(reader, &text) && keep_text(reader, value, text.length);
}

/* A lone surrogate and a unit past Unicode become bytes that are not UTF-8. */
static size_t put_character(char *text, uint64_t unit) {
    if (unit > 0x10ffff) {
        *text = (char)0xff;
        return 1;
    }
    return fxl_utf8_encode(text, (uint32_t)unit);
}

/* The units are UTF-16 from Windows, and code points from elsewhere. */
static bool read_wide_string(struct apitrace_reader *reader, struct apitrace_value *value) {
    const size_t surrogate_bytes = 3;
    uint64_t count = 0;
    if (!apitrace_varint(reader, &count)) {
        return false;
    }
    size_t length = 0;
    for (uint64_t i = 0, unit = 0, previous = 0; i < count; i++, previous = unit) {
        uint64_t offset = apitrace_offset(reader);
        if (!apitrace_varint(reader, &unit)) {
            return false;
        }
        /* The tracer extends the sign of a negative wchar_t. */
        if (unit < (uint64_t)INT32_MIN) {
            apitrace_fits(reader, unit, offset, "a wide character");
        }
        if (!reader->keeping || length + LONGEST_CHARACTER > sizeof reader->scratch) {
            continue;
        }
        if (previous >> 10 == 0xd800 >> 10 && unit >> 10 == 0xdc00 >> 10) {
            length -= surrogate_bytes;
            unit = 0x10000 + ((previous & 0x3ff) << 10 | (unit & 0x3ff));
        }
        length += put_character(reader->scratch + length, unit);
    }
    return !reader->keeping || keep_text(reader, value, length);
}

static bool read_bits(struct apitrace_reader *reader, size_t size, uint64_t *bits) {
    uint8_t bytes[sizeof *bits];
    if (!fxl_apitrace_bytes(reader, size, bytes, size)) {
        return false;
    }
    *bits = fxl_load_bytes(bytes, size, false);
    return true;
}

static bool read_enum(struct apitrace_reader *reader, struct apitrace_value *value) {
    value->signature = apitrace_signature(reader, SPACE_ENUM);
    if (value->signature && reader->header.version < FIRST_VERSION_WITH_WHOLE_ENUMS) {
        value->number = value->signature->entries[0].value;
        return true;
    }
    return value->signature && fxl_apitrace_integer(reader, &value->number);
}

/* Reads one value without what is nested in it, and says how many values that is. */
static bool read_head(struct apitrace_reader *reader, struct apitrace_value *value,
                      uint64_t *nested) {
    if (!apitrace_byte(reader, &value->type)) {
        return false;
    }
    switch (value->type) {
    case APITRACE_NULL:
    case APITRACE_FALSE:
    case APITRACE_TRUE:
        return true;
    case APITRACE_NEGATIVE:
        return fxl_apitrace_negative(reader, &value->number);
    case APITRACE_UNSIGNED:
    case APITRACE_POINTER:
        return apitrace_varint(reader, &value->number);
    case APITRACE_FLOAT:
        return read_bits(reader, sizeof(uint32_t), &value->number);
    case APITRACE_DOUBLE:
        return read_bits(reader, sizeof(uint64_t), &value->number);
    case APITRACE_STRING:
        return read_string(reader, value);
    case APITRACE_WIDE_STRING:
        return read_wide_string(reader, value);
    case APITRACE_BLOB:
        return skip_counted(reader, &value->number);
    case APITRACE_ENUM:
        return read_enum(reader, value);
    case APITRACE_BITMASK:
        value->signature = apitrace_signature(reader, SPACE_BITMASK);
        return value->signature && apitrace_varint(reader, &value->number);
    case APITRACE_ARRAY:
        return apitrace_varint(reader, nested);
    case APITRACE_STRUCTURE:
        value->signature = apitrace_signature(reader, SPACE_STRUCTURE);
        *nested = value->signature ? value->signature->count : 0;
        return value->signature != NULL;
    case APITRACE_PAIR:
        *nested = 2;
        return true;
    default:
        return fxl_apitrace_unknown_tag(reader, value->type, "a value", "0x00 to 0x0f", "");
    }
}

/* Keeping stops only after a leaf, so that no container seems to be empty. */
static bool keep_value(struct apitrace_reader *reader, const struct apitrace_value *value,
                       bool is_leaf) {
    struct apitrace_call *call = reader->call.kept;
    struct apitrace_part *part = &call->parts[call->part_count - 1];
    if (!reader->keeping) {
        part->omitted += is_leaf;
        return true;
    }
    struct apitrace_value *values = fxl_grow(&reader->budget, call->values, &call->value_capacity,
                                             call->value_count + 1, sizeof *values);
    if (!values) {
        return fxl_apitrace_no_memory(reader);
    }
    call->values = values;
    values[call->value_count++] = *value;
    part->count++;
    reader->keeping =
        !is_leaf || (part->count < APITRACE_KEPT_PART_VALUES &&
                     call->text_length - reader->part_text_start < APITRACE_KEPT_PART_BYTES);
    return true;
}

static bool read_value(struct apitrace_reader *reader) {
    struct container containers[APITRACE_MOST_LEVELS];
    uint8_t depth = 0;
    do {
        struct apitrace_value value = {.depth = depth};
        if (depth > 0) {
            struct container *parent = &containers[depth - 1];
            value.member =
                parent->structure ? &parent->structure->entries[parent->done].name : NULL;
            parent->done++;
        }
        uint64_t nested = 0;
        if (!(apitrace_pass_scalar(reader) || read_head(reader, &value, &nested)) ||
            (reader->call.kept && !keep_value(reader, &value, nested == 0))) {
            return false;
        }
        if (nested > 0 && depth == APITRACE_MOST_LEVELS) {
            return fxl_apitrace_past_limit(reader, "levels of nesting", APITRACE_MOST_LEVELS);
        }
        if (nested > 0) {
            containers[depth++] = (struct container){.count = nested, .structure = value.signature};
        }
        while (depth > 0 && containers[depth - 1].done == containers[depth - 1].count) {
            depth--;
        }
    } while (depth > 0);
    return true;
}

static bool read_backtrace(struct apitrace_reader *reader) {
    struct apitrace_value value = {.type = APITRACE_ARRAY};
    uint64_t count = 0;
    bool good = apitrace_varint(reader, &count) &&
                (!reader->call.kept || keep_value(reader, &value, count == 0));
    for (uint64_t i = 0; good && i < count; i++) {
        value = (struct apitrace_value){.type = APITRACE_STACK_FRAME,
                                        .depth = 1,
                                        .signature = apitrace_signature(reader, SPACE_FRAME)};
        good = value.signature && (!reader->call.kept || keep_value(reader, &value, true));
    }
    return good;
}

bool fxl_apitrace_part(struct apitrace_reader *reader, uint64_t role) {
    struct apitrace_call *call = reader->call.kept;
    reader->keeping = call != NULL;
    if (call) {
        struct apitrace_part *parts = fxl_grow(&reader->budget, call->parts, &call->part_capacity,
                                               call->part_count + 1, sizeof *parts);
        if (!parts) {
            return fxl_apitrace_no_memory(reader);
        }
        call->parts = parts;
        parts[call->part_count++] =
            (struct apitrace_part){.role = role, .first = call->value_count};
        reader->part_text_start = call->text_length;
    }
    return role == APITRACE_BACKTRACE ? read_backtrace(reader) : read_value(reader);
}
