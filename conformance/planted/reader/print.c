/* The text form. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reader.h"

static struct buffer lines;
static size_t ended_length;

void print(const char *json) {
    append(&lines, json, strlen(json));
}

void print_key(const char *key) {
    print(",\"");
    print(key);
    print("\":");
}

void begin_line(const char *type, uint32_t provider) {
    print("{\"type\":\"");
    print(type);
    print("\"");
    print_signed("provider", (int64_t)sign_extend(PROVIDER_ID_SIGNED, provider, 32));
}

void end_line(void) {
    print("}\n");
    ended_length = lines.length;
}

void end_line_unless(bool dropped) {
    if (dropped) {
        lines.length = ended_length;
    } else {
        end_line();
    }
}

void flush_lines(void) {
    lines.length = ended_length;
    write_all(&lines, stdout);
}

void print_unsigned(uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "\"%" PRIu64 "\"", value);
    print(digits);
}

void print_number(const char *key, uint64_t value) {
    print_key(key);
    print_unsigned(value);
}

void print_signed(const char *key, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "\"%" PRId64 "\"", value);
    print_key(key);
    print(digits);
}

void print_thread(struct thread thread) {
    print_number("pid", thread.pid);
    print_number("tid", thread.tid);
}

void print_double(const char *key, double value) {
    print_key(key);
    if (isnan(value)) {
        print("\"NaN\"");
    } else if (bug_if(INFINITY_IS_NULL, isinf(value))) {
        print("null");
    } else if (isinf(value)) {
        print(value < 0 ? "\"-Infinity\"" : "\"Infinity\"");
    } else {
        char digits[32];
        snprintf(digits, sizeof digits, "%.*e", bug(DOUBLE_16_DIGITS) ? 15 : 16, value);
        print(digits);
    }
}

static void print_hex(struct span bytes) {
    static const uint8_t digits[] = "0123456789abcdef";
    print("\"");
    uint8_t *out = extend(&lines, 2 * bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        out[2 * i] = digits[bytes.data[i] >> 4];
        out[2 * i + 1] = digits[bytes.data[i] & 15];
    }
    print("\"");
}

void print_bytes(const char *key, struct span bytes) {
    print_key(key);
    size_t start = lines.length + 1;
    print_hex(bytes);
    if (bug_if(PAYLOAD_SWAPPED, big_endian && bytes.length >= 8)) {
        for (size_t i = 0; i < bytes.length / 8 * 8; i++) {
            char digits[3];
            snprintf(digits, sizeof digits, "%02x", bytes.data[i ^ 7]);
            memcpy(lines.data + start + 2 * i, digits, 2);
        }
    }
}

static struct span cleaned_up(struct span text) {
    if (bug_if(BYTE_ORDER_MARK_STRIPPED,
               text.length >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)) {
        text = (struct span){text.data + 3, text.length - 3};
    }
    while (text.length > 0 && bug_if(LEADING_SPACE_STRIPPED, text.data[0] == ' ')) {
        text = (struct span){text.data + 1, text.length - 1};
    }
    while (text.length > 0 && (bug_if(FINAL_SPACE_STRIPPED, text.data[text.length - 1] == ' ') ||
                               bug_if(FINAL_NUL_STRIPPED, text.data[text.length - 1] == 0))) {
        text.length--;
    }
    text.length = (size_t)mistake(TEXT_ENDS_AT_NUL, text.length, length_to_nul(text));
    return text;
}

/* Returns how many bytes of the text it took. */
static size_t print_character(struct span text, size_t at) {
    uint32_t code = 0;
    size_t length = decode_character(text, at, &code);
    refuse_if(REPLACEMENT_CHARACTER_REFUSED, code == 0xfffd);
    refuse_if(NONCHARACTER_REFUSED, (code & 0xfffe) == 0xfffe);
    if (bug_if(CRLF_BECOMES_LF,
               code == '\r' && at + 1 < text.length && text.data[at + 1] == '\n')) {
        return 1;
    }
    bool escaped = code < 0x20 || code == '"' || (code == '\\' && !bug(BACKSLASH_NOT_ESCAPED));
    if (bug_if(TEXT_AS_LATIN1, code >= 0x80)) {
        code = text.data[at];
        length = 1;
        escaped = true;
    } else if (bug_if(ASTRAL_CHARACTER_REPLACED, length == 4) ||
               bug_if(CHARACTER_ACROSS_4K_REPLACED, at % 4096 + length > 4096)) {
        code = 0xfffd;
        escaped = true;
    }
    if (escaped) {
        char escape[16];
        bool rare = code < 0x20 && code != '\t' && code != '\n' && code != '\r';
        snprintf(escape, sizeof escape,
                 bug_if(CONTROL_ESCAPED_AS_HEX, rare) ? "\\x%02" PRIx32 : "\\u%04" PRIx32, code);
        print(escape);
    } else {
        append(&lines, text.data + at, length);
    }
    return length;
}

void print_text(const char *key, struct span text) {
    text = cleaned_up(text);
    print_key(key);
    if (!is_utf8(text)) {
        print("{\"hex\":");
        print_hex(text);
        print("}");
        return;
    }
    print("\"");
    for (size_t at = 0; at < text.length;) {
        at += print_character(text, at);
    }
    print("\"");
}
