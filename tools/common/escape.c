#include "common/escape.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "core/bytes.h"
#include "core/utf8.h"

static const char *short_escape(uint32_t code_point) {
    switch (code_point) {
    case '\n':
        return "\\n";
    case '\r':
        return "\\r";
    case '\t':
        return "\\t";
    default:
        return NULL;
    }
}

/* How many leading bytes can be written as they are. */
static size_t plain_prefix(const char *text, size_t length, bool json) {
    size_t at = 0;
    while (at < length) {
        uint32_t code_point = 0;
        size_t size = fxl_utf8_decode((const uint8_t *)text + at, length - at, &code_point);
        if (size == 0 || fxl_is_control(code_point) ||
            fxl_starts_log_command(text + at, length - at) ||
            (json && (code_point == '"' || code_point == '\\'))) {
            break;
        }
        at += size;
    }
    return at;
}

/* Escapes the first character, or the first byte if it starts none, and returns its length. */
static size_t write_escape(FILE *stream, const char *text, size_t length, bool json) {
    uint32_t code_point = 0;
    size_t size = fxl_utf8_decode((const uint8_t *)text, length, &code_point);
    if (size == 0) {
        code_point = json ? 0xfffd : (uint8_t)text[0];
        size = 1;
    }
    if (short_escape(code_point) != NULL) {
        fputs(short_escape(code_point), stream);
    } else if (code_point == '"' || code_point == '\\') {
        fprintf(stream, "\\%c", text[0]);
    } else if (size == 1 && !json) {
        fprintf(stream, "\\x%02" PRIx32, code_point);
    } else {
        fprintf(stream, "\\u%04" PRIx32, code_point);
    }
    return size;
}

static void write_escaped(FILE *stream, const char *text, size_t length, bool json) {
    size_t at = 0;
    while (at < length) {
        size_t plain = plain_prefix(text + at, length - at, json);
        fwrite(text + at, 1, plain, stream);
        at += plain;
        if (at < length) {
            at += write_escape(stream, text + at, length - at, json);
        }
    }
}

/* Unicode's white space, less the characters that are escaped as controls. */
static bool is_space(uint32_t code_point) {
    return code_point == ' ' || code_point == 0xa0 || code_point == 0x1680 ||
           code_point == 0x180e || (code_point >= 0x2000 && code_point <= 0x200a) ||
           code_point == 0x202f || code_point == 0x205f || code_point == 0x3000;
}

static size_t leading_spaces(const char *text, size_t length) {
    size_t at = 0;
    while (at < length) {
        uint32_t code_point = 0;
        size_t size = fxl_utf8_decode((const uint8_t *)text + at, length - at, &code_point);
        if (size == 0 || !is_space(code_point)) {
            break;
        }
        at += size;
    }
    return at;
}

void write_terminal_text(FILE *stream, const char *text, size_t length) {
    /* A line that starts with "::", even after spaces, is a command to GitHub Actions. */
    size_t at = leading_spaces(text, length);
    if (at < length && fxl_starts_with(text + at, length - at, "::")) {
        fwrite(text, 1, at, stream);
        at += write_escape(stream, text + at, length - at, false);
        text += at;
        length -= at;
    }
    write_escaped(stream, text, length, false);
}

void write_replacing(FILE *stream, const char *text, size_t length, const char *specials,
                     const char *const *replacements) {
    bool starts_line = true;
    size_t start = 0;
    for (size_t at = 0; length > 0 && at <= length; at++) {
        const char *special = at < length && text[at] != '\0' ? strchr(specials, text[at]) : NULL;
        if (special == NULL && at < length) {
            continue;
        }
        /* Inside a line, as in List<T>::add, "::" is no command and needs no escape. */
        if (starts_line) {
            write_terminal_text(stream, text + start, at - start);
        } else {
            write_escaped(stream, text + start, at - start, false);
        }
        if (special != NULL) {
            fputs(replacements[special - specials], stream);
            starts_line = *special == '\n';
            start = at + 1;
        }
    }
}

static const char *const xml_entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "\n"};

void write_xml_text(FILE *stream, const char *text, size_t length) {
    write_replacing(stream, text, length, "&<>\"", xml_entities);
}

void write_xml_lines(FILE *stream, const char *text, size_t length) {
    write_replacing(stream, text, length, "&<>\"\n", xml_entities);
}

void write_markdown_code(FILE *stream, const char *text, size_t length) {
    static const char *const escapes[] = {"\\x60", "\\x7c"};
    fputc('`', stream);
    write_replacing(stream, text, length, "`|", escapes);
    fputs(length == 0 ? " `" : "`", stream);
}

void write_json_string(FILE *stream, const char *text, size_t length) {
    fputc('"', stream);
    write_escaped(stream, text, length, true);
    fputc('"', stream);
}

void write_json_hex(FILE *stream, const void *bytes, size_t length) {
    static const char digits[] = "0123456789abcdef";
    const uint8_t *byte = bytes;
    fputc('"', stream);
    for (size_t i = 0; i < length; i++) {
        fputc(digits[byte[i] >> 4], stream);
        fputc(digits[byte[i] & 0xf], stream);
    }
    fputc('"', stream);
}
