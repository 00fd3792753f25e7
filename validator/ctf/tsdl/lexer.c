/* The tokens of appendix C.1. */
#include <string.h>

#include "core/bytes.h"
#include "core/utf8.h"
#include "ctf/tsdl/parser.h"

enum {
    NO_LETTER = -1
};

static int peek(const struct tsdl_parser *parser, size_t ahead) {
    size_t at = parser->at.offset + ahead;
    return at < parser->source->length ? (uint8_t)parser->source->text[at] : NO_LETTER;
}

int tsdl_pass_letter(struct tsdl_parser *parser) {
    int letter = peek(parser, 0);
    parser->at.offset += letter != NO_LETTER;
    if (letter == '\n') {
        parser->at.line++;
        parser->at.column = 1;
    } else if (letter != NO_LETTER && (letter & 0xc0) != 0x80) {
        parser->at.column++;
    }
    return letter;
}

static int take(struct tsdl_parser *parser) {
    if (peek(parser, 0) == 0) {
        tsdl_syntax_error(parser, parser->at, "the metadata has a NUL byte");
    }
    return tsdl_pass_letter(parser);
}

static bool take_text(struct tsdl_parser *parser, const char *text) {
    size_t length = 0;
    for (; text[length]; length++) {
        if (peek(parser, length) != text[length]) {
            return false;
        }
    }
    parser->at.offset += (uint32_t)length;
    parser->at.column += (uint32_t)length;
    return true;
}

static void skip_blanks(struct tsdl_parser *parser) {
    for (;;) {
        struct tsdl_spot start = parser->at;
        int letter = peek(parser, 0);
        if (letter == ' ' || (letter >= '\t' && letter <= '\r')) {
            take(parser);
        } else if (take_text(parser, "//")) {
            while (letter != '\n' && letter != NO_LETTER) {
                letter = take(parser);
            }
        } else if (take_text(parser, "/*")) {
            while (!take_text(parser, "*/")) {
                if (take(parser) == NO_LETTER) {
                    tsdl_syntax_error(parser, start, "this comment is never closed");
                }
            }
        } else {
            return;
        }
    }
}

int tsdl_digit(int letter) {
    int digit = fxl_hex_digit((char)letter);
    return digit < 0 ? 16 : digit;
}

bool tsdl_is_word_letter(int letter) {
    int lower = letter | 0x20;
    return letter == '_' || tsdl_digit(letter) < 10 || (lower >= 'a' && lower <= 'z');
}

static void read_number(struct tsdl_parser *parser) {
    struct tsdl_token *token = &parser->token;
    unsigned base = peek(parser, 0) == '0' ? 8 : 10;
    if (base == 8 && (peek(parser, 1) | 0x20) == 'x' && tsdl_digit(peek(parser, 2)) < 16) {
        base = 16;
        take(parser);
        take(parser);
    }
    token->kind = TSDL_NUMBER;
    while ((unsigned)tsdl_digit(peek(parser, 0)) < base) {
        unsigned digit = (unsigned)tsdl_digit(take(parser));
        if (token->number > (UINT64_MAX - digit) / base) {
            tsdl_syntax_error(parser, token->spot, "this number does not fit in 64 bits");
        }
        token->number = token->number * base + digit;
    }
    bool is_unsigned = take_text(parser, "u") || take_text(parser, "U");
    bool is_long = take_text(parser, "ll") || take_text(parser, "LL") || take_text(parser, "l") ||
                   take_text(parser, "L");
    if (is_long && !is_unsigned && (peek(parser, 0) | 0x20) == 'u') {
        take(parser);
    }
    if (tsdl_is_word_letter(peek(parser, 0))) {
        tsdl_syntax_error(parser, token->spot, "this number is malformed");
    }
}

/* After \u or \U. Returns the length in UTF-8, which is less than that of the escape. */
static size_t read_universal(struct tsdl_parser *parser, int digits, char *out) {
    struct tsdl_spot start = parser->at;
    uint32_t code = 0;
    for (; digits > 0 && tsdl_digit(peek(parser, 0)) < 16; digits--) {
        code = code << 4 | (uint32_t)tsdl_digit(take(parser));
    }
    if (digits > 0 || code == 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        tsdl_syntax_error(parser, start, "these digits name no character");
    }
    return fxl_utf8_encode(out, code);
}

/* After the backslash. */
static size_t read_escape(struct tsdl_parser *parser, char *out) {
    static const char letters[] = "'\"?\\abfnrtv";
    static const char meanings[] = "'\"?\\\a\b\f\n\r\t\v";
    struct tsdl_spot start = parser->at;
    if ((peek(parser, 0) | 0x20) == 'u') {
        return read_universal(parser, take(parser) == 'u' ? 4 : 8, out);
    }
    int base = take_text(parser, "x") ? 16 : 8;
    int value = 0;
    int digits = 0;
    while ((base == 16 || digits < 3) && tsdl_digit(peek(parser, 0)) < base &&
           value * base <= UINT8_MAX) {
        value = value * base + tsdl_digit(take(parser));
        digits++;
    }
    if (digits == 0) {
        const char *letter = memchr(letters, take(parser), sizeof letters - 1);
        if (base == 16 || !letter) {
            tsdl_syntax_error(parser, start, "this is no escape sequence of TSDL");
        }
        value = (uint8_t)meanings[letter - letters];
    }
    *out = (char)value;
    return 1;
}

static void read_quoted(struct tsdl_parser *parser) {
    struct tsdl_token *token = &parser->token;
    int quote = take(parser);
    size_t room = 0;
    while (peek(parser, room) != quote && peek(parser, room) != NO_LETTER) {
        room += peek(parser, room) == '\\' ? 2 : 1;
    }
    char *text = tsdl_scratch(parser, room + 1, 1);
    size_t length = 0;
    for (int letter = take(parser); letter != quote; letter = take(parser)) {
        if (letter == '\n' || letter == NO_LETTER) {
            tsdl_syntax_error(parser, token->spot, "this quotation is not closed on its line");
        }
        text[length] = (char)letter;
        length += letter == '\\' ? read_escape(parser, text + length) : 1;
    }
    token->kind = quote == '"' ? TSDL_STRING : TSDL_NUMBER;
    token->text = text;
    if (quote == '\'' && length == 0) {
        tsdl_syntax_error(parser, token->spot, "this character constant is empty");
    }
    for (size_t i = 0; quote == '\'' && i < length; i++) {
        token->number = token->number << 8 | (uint8_t)text[i];
    }
}

static bool at_universal(const struct tsdl_parser *parser) {
    return peek(parser, 0) == '\\' && (peek(parser, 1) | 0x20) == 'u';
}

static void read_word(struct tsdl_parser *parser) {
    char word[CTF_MAX_NAME_BYTES + 4];
    size_t length = 0;
    while (tsdl_is_word_letter(peek(parser, 0)) || at_universal(parser)) {
        word[length] = (char)take(parser);
        length += word[length] == '\\' ? read_escape(parser, word + length) : 1;
        if (length > CTF_MAX_NAME_BYTES) {
            tsdl_past_limit(parser, "the length of a name", CTF_MAX_NAME_BYTES);
        }
    }
    parser->token.kind = TSDL_WORD;
    parser->token.text = memcpy(tsdl_scratch(parser, length + 1, 1), word, length);
}

static int read_punctuator(struct tsdl_parser *parser) {
    if (take_text(parser, ":=")) {
        return TSDL_DEFINE;
    }
    if (take_text(parser, "...")) {
        return TSDL_ELLIPSIS;
    }
    if (take_text(parser, "->")) {
        return '.';
    }
    int letter = take(parser);
    if (!strchr("[](){}.*+-<>:;=,", letter)) {
        struct fxl_text message = {0};
        fxl_text_add(&message, "TSDL has no use for ");
        fxl_text_quote(&message, &(char){(char)letter}, 1);
        tsdl_syntax_error(parser, parser->token.spot, message.data);
    }
    return letter;
}

void tsdl_advance(struct tsdl_parser *parser) {
    skip_blanks(parser);
    parser->token = (struct tsdl_token){.spot = parser->at, .text = ""};
    if (peek(parser, 0) == 'L' && (peek(parser, 1) == '"' || peek(parser, 1) == '\'')) {
        take(parser);
    }
    int letter = peek(parser, 0);
    if (letter == NO_LETTER) {
        parser->token.kind = TSDL_END;
    } else if (tsdl_digit(letter) < 10) {
        read_number(parser);
    } else if (letter == '"' || letter == '\'') {
        read_quoted(parser);
    } else if (tsdl_is_word_letter(letter) || at_universal(parser)) {
        read_word(parser);
    } else {
        parser->token.kind = read_punctuator(parser);
    }
}
