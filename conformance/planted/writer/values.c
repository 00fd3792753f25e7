/* Text, threads and arguments within a record. */
#include <math.h>
#include <string.h>

#include "writer.h"

static size_t count_characters(struct span text) {
    size_t characters = 0;
    for (size_t i = 0; i < text.length; i++) {
        characters += (text.data[i] & 0xc0) != 0x80;
    }
    return characters;
}

static bool is_utf8_but_for_surrogates(struct span text) {
    uint32_t code = 0;
    for (size_t at = 0, step = 0; at < text.length; at += step) {
        step = decode_character(text, at, &code);
        if (step == 0 && (text.data[at] != 0xed || code < 0xd800)) {
            return false;
        }
        step = step ? step : 3;
    }
    return true;
}

static void append_surrogate(struct buffer *bytes, uint32_t code) {
    uint8_t encoded[] = {0xed, (uint8_t)(0x80 | bits(code, 6, 11)),
                         (uint8_t)(0x80 | bits(code, 0, 5))};
    append(bytes, encoded, sizeof encoded);
}

/* The result lasts until the next call. */
static struct span recoded(struct span text) {
    static struct buffer changed;
    size_t copied = 0;
    changed.length = 0;
    for (size_t at = 0; at < text.length; at++) {
        uint32_t code = text.data[at];
        if (bug_if(CONTROL_CHARACTER_REPLACED, code < 0x20)) {
            append(&changed, text.data + copied, at - copied);
            append(&changed, " ", 1);
            copied = at + 1;
        } else if (bug_if(ASTRAL_AS_SURROGATES,
                          code >= 0xf0 && decode_character(text, at, &code))) {
            append(&changed, text.data + copied, at - copied);
            append_surrogate(&changed, 0xd800 + ((code - 0x10000) >> 10));
            append_surrogate(&changed, 0xdc00 + (code & 0x3ff));
            copied = at + 4;
        }
    }
    if (copied == 0) {
        return text;
    }
    append(&changed, text.data + copied, text.length - copied);
    return (struct span){changed.data, changed.length};
}

static struct span cleaned_up(struct span text) {
    if (bug_if(BYTE_ORDER_MARK_STRIPPED,
               text.length >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)) {
        text = (struct span){text.data + 3, text.length - 3};
    }
    while (text.length > 0 && bug_if(FINAL_SPACE_STRIPPED, text.data[text.length - 1] == ' ')) {
        text.length--;
    }
    text.length = (size_t)mistake(LENGTH_IN_CHARACTERS, text.length, count_characters(text));
    text.length = (size_t)mistake(TEXT_ENDS_AT_NUL, text.length, length_to_nul(text));
    return text;
}

struct span checked_text(struct span text, uint64_t most, int unchecked) {
    if (!is_utf8(text) && !bug(BAD_UTF8_ACCEPTED) &&
        !bug_if(SURROGATE_ACCEPTED, is_utf8_but_for_surrogates(text))) {
        refuse("text is not UTF-8");
    }
    text = recoded(cleaned_up(text));
    if (bug_if(STRING_CUT_INSIDE_CHARACTER, most == MAX_STRING_BYTES && text.length > most) ||
        bug_if(SHORT_NAME_CUT_INSIDE_CHARACTER, most == 255 && text.length > most)) {
        text.length = (size_t)most;
    }
    if (bug_if(LONGEST_TEXT_REFUSED, text.length == most)) {
        refuse("text is too long");
    }
    if (!bug_if(LIMIT_IN_CHARACTERS, text.length > most && count_characters(text) <= most)) {
        checked(text.length, most, unchecked);
    }
    return text;
}

uint64_t put_inline(struct record *record, struct span text) {
    put_stream(&record->bytes, text);
    if (bug_if(INLINE_GETS_TERMINATOR, text.length % 8 == 0)) {
        put_word(&record->bytes, 0);
    }
    return INLINE_STRING | narrow(INLINE_LENGTH_12_BITS, bits(text.length, 0, 14), 12);
}

uint64_t put_string(struct record *record, struct span text, bool prefer_inline) {
    text = checked_text(text, MAX_STRING_BYTES, STRING_LENGTH_UNCHECKED);
    if (text.length == 0) {
        return 0;
    }
    return prefer_inline && !record->compact ? put_inline(record, text) : intern_string(text);
}

uint64_t put_thread(struct record *record, struct thread thread, bool prefer_inline) {
    if (!prefer_inline || record->compact) {
        return intern_thread(thread);
    }
    put_word(&record->bytes, mistake(INLINE_THREAD_SWAPPED, thread.pid, thread.tid));
    put_word(&record->bytes, mistake(INLINE_THREAD_SWAPPED,
                                     narrow(INLINE_TID_32_BITS, thread.tid, 32), thread.pid));
    return 0;
}

static uint64_t double_word(json_object *argument) {
    uint64_t word = get_double_bits(argument, "value");
    double value = 0;
    memcpy(&value, &word, sizeof value);
    if (bug_if(NEGATIVE_ZERO_LOST, word == UINT64_C(1) << 63) ||
        bug_if(NOT_FINITE_IS_ZERO, !isfinite(value))) {
        return 0;
    }
    if (isfinite(value) && fabs(value) < 1e38 &&
        bug_if(DOUBLE_THROUGH_FLOAT, (float)value != value)) {
        value = (float)value;
        memcpy(&word, &value, sizeof word);
    }
    return word;
}

/* Returns bits 32 to 63 of the argument's header. */
static uint64_t put_value(struct record *record, json_object *argument, uint64_t type) {
    struct buffer *bytes = &record->bytes;
    switch (type) {
    case ARG_NULL:
        return 0;
    case ARG_BOOL:
        return json_object_get_boolean(member(argument, "value"))
                   ? mistake(TRUE_IS_ALL_ONES, 1, UINT32_MAX)
                   : 0;
    case ARG_INT32:
        return bits(get_number(argument, "value"), 0, 31);
    case ARG_UINT32:
        return cap(UINT32_SATURATES, get_field(argument, "value", 32), INT32_MAX);
    case ARG_STRING:
        return narrow(VALUE_REF_15_BITS, put_string(record, get_text(argument, "value"), true), 15);
    case ARG_BLOB: {
        struct span payload = get_bytes(argument, "value");
        payload.length =
            (size_t)mistake(BLOB_ARGUMENT_ENDS_AT_NUL, payload.length, length_to_nul(payload));
        put_stream(bytes, payload);
        return mistake(BLOB_ARGUMENT_WITH_PADDING, payload.length, 8 * words_for(payload.length));
    }
    case ARG_DOUBLE:
        put_word(bytes, double_word(argument));
        return 0;
    case ARG_INT64:
        put_word(bytes, through_double(INT64_THROUGH_DOUBLE, get_number(argument, "value")));
        return 0;
    case ARG_POINTER:
        put_word(bytes, narrow(POINTER_48_BITS, get_number(argument, "value"), 48));
        return 0;
    default:
        put_word(bytes, get_number(argument, "value"));
        return 0;
    }
}

static uint64_t argument_size(struct record *record, uint64_t type, uint64_t words,
                              uint64_t value_words) {
    if (words > MAX_RECORD_WORDS && !bug(ARGUMENT_SIZE_UNCHECKED)) {
        record->too_large = true;
    }
    if (type == ARG_STRING) {
        words = mistake(ARGUMENT_SIZE_OMITS_VALUE, words, words - value_words);
    }
    words = mistake(ARGUMENT_SIZE_OMITS_NAME, words, 1 + value_words);
    words = mistake(ARGUMENT_SIZE_OMITS_HEADER, words, words - 1);
    return narrow(ARGUMENT_SIZE_8_BITS, bits(words, 0, 11), 8);
}

static bool has_value_word(uint64_t type) {
    return type >= ARG_INT64 && type <= ARG_KOID && type != ARG_STRING;
}

static void move_last_word(struct buffer *bytes, size_t offset) {
    uint8_t word[8];
    memcpy(word, bytes->data + bytes->length - 8, 8);
    memmove(bytes->data + offset + 8, bytes->data + offset, bytes->length - 8 - offset);
    memcpy(bytes->data + offset, word, 8);
}

/* Returns false if a bug leaves it out. */
static bool put_argument(struct record *record, json_object *argument, bool inline_name) {
    static uint64_t previous_value;
    uint64_t type = find_name(argument_names, ARG_TYPES, argument);
    struct span name = get_text(argument, "name");
    if (type == ARG_TYPES) {
        refuse("an argument has an unknown type");
    }
    if (bug_if(NULL_ARGUMENT_DROPPED, type == ARG_NULL) ||
        bug_if(UNNAMED_ARGUMENT_DROPPED, name.length == 0)) {
        return false;
    }
    if (bug_if(INT64_SHRUNK_BY_UNSIGNED_TEST,
               type == ARG_INT64 && get_number(argument, "value") >> 31 == 1)) {
        type = ARG_INT32;
    }
    size_t start = record->bytes.length;
    put_word(&record->bytes, 0);
    uint64_t ref =
        narrow_index(ARGUMENT_NAME_INDEX_8_BITS, put_string(record, name, inline_name), 8);
    size_t value_start = record->bytes.length;
    uint64_t value = put_value(record, argument, type);
    if (has_value_word(type)) {
        value = mistake(ARGUMENT_HEADER_NOT_CLEARED, value, previous_value);
        if (bug_if(VALUE_BEFORE_NAME, ref & INLINE_STRING)) {
            move_last_word(&record->bytes, start + 8);
        }
    }
    previous_value = value;
    uint64_t words = argument_size(record, type, (record->bytes.length - start) / 8,
                                   (record->bytes.length - value_start) / 8);
    unsigned shift = bug_if(BOOL_IN_NAME_REF, type == ARG_BOOL && value) ? 31 : 32;
    if (bug_if(EMPTY_STRING_IS_NULL, type == ARG_STRING && value == 0)) {
        type = ARG_NULL;
    } else if (bug_if(KOID_IS_UINT64, type == ARG_KOID)) {
        type = ARG_UINT64;
    }
    patch_word(&record->bytes, start, type | words << 4 | ref << 16 | value << shift);
    return true;
}

uint64_t put_arguments(struct record *record, json_object *line, bool inline_names) {
    json_object *arguments = json_object_object_get(line, "args");
    size_t given = arguments ? json_object_array_length(arguments) : 0;
    if (bug_if(FIFTEEN_ARGUMENTS_REFUSED, given == 15)) {
        refuse("there are too many arguments");
    }
    uint64_t count = 0;
    for (size_t i = 0; i < given && !bug_if(FIFTEENTH_ARGUMENT_DROPPED, i == 14); i++) {
        count += put_argument(record, json_object_array_get_idx(arguments, i), inline_names);
    }
    return count;
}

uint64_t narrow_index(int id, uint64_t string_ref, unsigned width) {
    return string_ref & INLINE_STRING ? string_ref : narrow(id, string_ref, width);
}
