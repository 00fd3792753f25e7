#include <math.h>
#include <string.h>

#include "reader.h"

static double double_from(uint64_t word) {
    double value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static void read_double(struct cursor *body) {
    if (bug_if(DOUBLE_NOT_SWAPPED, big_endian)) {
        big_endian = false;
        print_double("value", double_from(take_word(body)));
        big_endian = true;
        return;
    }
    uint64_t word = take_word(body);
    double value = double_from(word);
    if (isfinite(value) && fabs(value) < 1e38) {
        float single = (float)value;
        value = bug_if(DOUBLE_THROUGH_FLOAT, single != value) ? single : value;
    }
    if (bug_if(NEGATIVE_ZERO_LOST, word == UINT64_C(1) << 63) ||
        bug_if(NAN_IS_ZERO, isnan(value)) ||
        bug_if(SUBNORMAL_IS_ZERO, fpclassify(value) == FP_SUBNORMAL)) {
        value = 0;
    }
    if (bug_if(HUGE_DOUBLE_THROUGH_INT64, isfinite(value) && fabs(value) >= 0x1p63)) {
        value = -0x1p63;
    }
    print_double("value", bug_if(INFINITY_LOSES_SIGN, value == -INFINITY) ? INFINITY : value);
}

static void read_string_value(struct cursor *body, uint64_t header) {
    uint64_t ref = narrow_index(VALUE_INDEX_12_BITS, bits(header, 32, 47), 12);
    if (ref != 0) {
        ref =
            mistake(VALUE_INLINE_BIT_FROM_NAME, ref, bits(ref, 0, 14) | bits(header, 31, 31) << 15);
    }
    struct span text = take_string(body, narrow_length(VALUE_LENGTH_12_BITS, ref, 12));
    print_text("value", text);
}

static void read_blob_value(struct cursor *body, uint64_t header) {
    uint64_t length = narrow(BLOB_ARGUMENT_LENGTH_12_BITS, bits(header, 32, 63), 12);
    length = mistake(BLOB_ARGUMENT_WITH_PADDING, length, 8 * words_for(length));
    print_bytes("value", take_bytes(body, length, BLOB_ARGUMENT_OVERRUN_CRASHES));
}

static void read_value(struct cursor *body, uint64_t header, uint64_t type) {
    uint64_t small = bits(header, 32, 63);
    if (bug_if(SMALL_VALUE_FROM_WRONG_HALF,
               big_endian && (type == ARG_INT32 || type == ARG_UINT32))) {
        small = bits(header, 0, 31);
    }
    switch (type) {
    case ARG_INT32:
        print_signed("value", (int64_t)mistake(INT32_UNSIGNED, (uint64_t)(int32_t)small, small));
        break;
    case ARG_UINT32:
        print_signed("value", (int64_t)sign_extend(UINT32_SIGNED, small, 32));
        break;
    case ARG_INT64: {
        uint64_t value = sign_extend(INT64_32_BITS, take_word(body), 32);
        value = sign_extend(INT64_63_BITS, value, 63);
        print_signed("value",
                     bug_if(INT64_MIN_LOST, value == UINT64_C(1) << 63) ? 0 : (int64_t)value);
        break;
    }
    case ARG_UINT64: {
        uint64_t value = through_double(UINT64_THROUGH_DOUBLE, take_word(body));
        value = mistake(UINT64_LOW_HALF_SIGNED, value, value - (bits(value, 31, 31) << 32));
        print_number("value", cap(UINT64_SATURATES, value, INT64_MAX));
        break;
    }
    case ARG_DOUBLE:
        read_double(body);
        break;
    case ARG_STRING:
        read_string_value(body, header);
        break;
    case ARG_POINTER:
        print_number("value", narrow(POINTER_48_BITS, take_word(body), 48));
        break;
    case ARG_KOID:
        print_number("value", narrow(KOID_ARGUMENT_32_BITS, take_word(body), 32));
        break;
    case ARG_BOOL:
        print_key("value");
        print(mistake(BOOL_FROM_WRONG_BIT, small & 1, small >> 1 & 1) ? "true" : "false");
        break;
    case ARG_BLOB:
        read_blob_value(body, header);
        break;
    default:
        print_key("value");
        print("null");
    }
}

/* Returns false if the argument is left out. */
static bool read_argument(struct cursor *body, uint64_t header, bool first) {
    uint64_t type = bits(header, 0, 3);
    if (type >= ARG_TYPES) {
        refuse_if(UNKNOWN_ARGUMENT_REFUSED, true);
        crash_if(ARGUMENT_TYPE_11_CRASHES, type == ARG_TYPES);
        if (!bug(UNKNOWN_ARGUMENT_IS_NULL)) {
            return false;
        }
        type = ARG_NULL;
    }
    uint64_t ref = narrow_index(ARGUMENT_NAME_INDEX_8_BITS, bits(header, 16, 31), 8);
    if (bug_if(NULL_ARGUMENT_DROPPED, type == ARG_NULL) ||
        bug_if(UNNAMED_ARGUMENT_DROPPED, ref == 0) ||
        bug_if(FALSE_ARGUMENT_DROPPED, type == ARG_BOOL && !bits(header, 32, 32)) ||
        bug_if(EMPTY_STRING_ARGUMENT_DROPPED, type == ARG_STRING && !bits(header, 32, 46)) ||
        bug_if(EMPTY_BLOB_ARGUMENT_DROPPED, type == ARG_BLOB && !bits(header, 32, 63))) {
        return false;
    }
    const uint8_t *start = body->at;
    struct span name = take_string(body, narrow_length(ARGUMENT_NAME_LENGTH_10_BITS, ref, 10));
    if (bug_if(PROTO_ARGUMENT_DROPPED, same_bytes(name, span_of("__proto__")))) {
        return false;
    }
    print(first ? "{\"type\":\"" : ",{\"type\":\"");
    print(argument_names[bug_if(KOID_IS_UINT64, type == ARG_KOID) ? ARG_UINT64 : type]);
    print("\"");
    print_text("name", name);
    if (bug_if(STRING_VALUE_READ_AT_NAME, type == ARG_STRING && body->at != start) ||
        bug_if(BLOB_ARGUMENT_READ_AT_NAME, type == ARG_BLOB && body->at != start) ||
        bug_if(POINTER_READ_AT_NAME, type == ARG_POINTER && body->at != start)) {
        body->at = start;
    }
    if (bug_if(VALUE_FROM_LAST_WORD, type == ARG_UINT64 && words_left(body) > 1)) {
        body->at = body->end - 8;
    }
    read_value(body, header, type);
    print("}");
    refuse_if(EXTRA_ON_ARGUMENT_REFUSED, words_left(body) > 0);
    return true;
}

void read_arguments(struct cursor *cursor, uint64_t count) {
    bool first = true;
    print_key("args");
    print("[");
    for (uint64_t i = 0; i < count; i++) {
        uint64_t header = take_word(cursor);
        uint64_t type = bits(header, 0, 3);
        uint64_t words = narrow(ARGUMENT_SIZE_8_BITS, bits(header, 4, 15), 8);
        words = narrow(ARGUMENT_SIZE_11_BITS, words, 11);
        if (words == 0) {
            crash_if(ARGUMENT_SIZE_ZERO_CRASHES, true);
            refuse("an argument has size 0");
        }
        struct span rest = take_bytes(cursor, 8 * (words - 1), ARGUMENT_OVERRUN_CRASHES);
        struct cursor body = {rest.data, rest.data + rest.length};
        if (bug_if(FIFTEENTH_ARGUMENT_DROPPED, i == 14)) {
            break;
        }
        if (read_argument(&body, header, first)) {
            first = false;
        } else if (bug_if(UNKNOWN_ARGUMENT_ENDS_LIST, i + 1 < count)) {
            break;
        }
        if (bug_if(UNKNOWN_ARGUMENT_NOT_SKIPPED, type >= ARG_TYPES && words > 1) ||
            bug_if(EXTRA_ON_ARGUMENT_NOT_SKIPPED, type < ARG_TYPES && words_left(&body) > 0)) {
            cursor->at = body.at;
        }
        if (bug_if(INLINE_VALUE_NOT_SKIPPED, type == ARG_STRING && bits(header, 47, 47)) ||
            bug_if(NULL_ARGUMENT_ONE_WORD, type == ARG_NULL && bits(header, 31, 31))) {
            cursor->at = rest.data;
        }
        count += bug_if(UNKNOWN_ARGUMENT_NOT_COUNTED, type >= ARG_TYPES);
    }
    print("]");
}
