/* Expressions, and what attributes may make of them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ctf/tsdl/parser.h"

bool tsdl_at_word(const struct tsdl_parser *parser, const char *word) {
    return parser->token.kind == TSDL_WORD && strcmp(parser->token.text, word) == 0;
}

bool tsdl_accept(struct tsdl_parser *parser, int kind) {
    bool found = parser->token.kind == kind;
    if (found) {
        tsdl_advance(parser);
    }
    return found;
}

bool tsdl_accept_word(struct tsdl_parser *parser, const char *word) {
    return tsdl_at_word(parser, word) && tsdl_accept(parser, TSDL_WORD);
}

void tsdl_unexpected(struct tsdl_parser *parser, const char *expected) {
    const struct tsdl_token *token = &parser->token;
    struct fxl_text message = {0};
    fxl_text_add(&message, "expected %s, but found ", expected);
    if (token->kind == TSDL_END) {
        fxl_text_add(&message, "the end of the metadata");
    } else if (token->kind == TSDL_STRING) {
        fxl_text_add(&message, "the string %s", TSDL_QUOTE(parser, token->text));
    } else {
        fxl_text_quote(&message, parser->source->text + token->spot.offset,
                       parser->at.offset - token->spot.offset);
    }
    tsdl_syntax_error(parser, token->spot, message.data);
}

void tsdl_expect(struct tsdl_parser *parser, int kind, const char *expected) {
    if (!tsdl_accept(parser, kind)) {
        tsdl_unexpected(parser, expected);
    }
}

const char *tsdl_join(struct tsdl_parser *parser, const char *first, char between,
                      const char *second) {
    if (!first) {
        return second;
    }
    size_t length = strlen(first) + 1 + strlen(second);
    if (length > CTF_MAX_NAME_BYTES) {
        tsdl_past_limit(parser, "the length of a name", CTF_MAX_NAME_BYTES);
    }
    char *joined = tsdl_scratch(parser, length + 1, 1);
    snprintf(joined, length + 1, "%s%c%s", first, between, second);
    return joined;
}

struct tsdl_value tsdl_value(struct tsdl_parser *parser) {
    struct tsdl_value value = {.spot = parser->token.spot};
    size_t open = 0;
    bool has_sign = false;
    do {
        bool minus = tsdl_accept(parser, '-');
        has_sign |= minus || tsdl_accept(parser, '+');
        value.negative ^= minus;
        open++;
    } while (tsdl_accept(parser, '('));
    value.kind = parser->token.kind;
    value.text = parser->token.text;
    value.magnitude = parser->token.number;
    value.negative &= value.magnitude != 0;
    if (value.kind != TSDL_NUMBER &&
        (has_sign || (value.kind != TSDL_STRING && value.kind != TSDL_WORD))) {
        tsdl_unexpected(parser, has_sign ? "a number" : "a value");
    }
    tsdl_advance(parser);
    while (value.kind == TSDL_WORD && tsdl_accept(parser, '.')) {
        const char *word = parser->token.text;
        tsdl_expect(parser, TSDL_WORD, "a name");
        value.text = tsdl_join(parser, value.text, '.', word);
    }
    while (--open > 0) {
        tsdl_expect(parser, ')', "\")\"");
    }
    return value;
}

void tsdl_wrong_value(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                      const char *expected) {
    const struct tsdl_value *value = &attribute->value;
    struct fxl_text found = {0};
    if (attribute->type) {
        fxl_text_add(&found, "a type");
    } else if (value->kind == TSDL_NUMBER) {
        fxl_text_add(&found, "%s%" PRIu64, value->negative ? "-" : "", value->magnitude);
    } else {
        fxl_text_add(&found, "the %s %s", value->kind == TSDL_STRING ? "string" : "word",
                     TSDL_QUOTE(parser, value->text));
    }
    TSDL_REPORT(parser, ATTRIBUTE_VALUE, value->spot, "%s must be %s, not %s",
                TSDL_QUOTE(parser, attribute->name), expected, found.data);
}

bool tsdl_unsigned(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                   uint64_t least, uint64_t *number) {
    const struct tsdl_value *value = &attribute->value;
    if (value->kind != TSDL_NUMBER || value->negative || value->magnitude < least) {
        tsdl_wrong_value(parser, attribute, least ? "a positive number" : "a number from 0 up");
        return false;
    }
    *number = value->magnitude;
    return true;
}

bool tsdl_signed(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                 int64_t *number) {
    const struct tsdl_value *value = &attribute->value;
    if (value->kind != TSDL_NUMBER || value->magnitude - value->negative > INT64_MAX) {
        tsdl_wrong_value(parser, attribute, "a signed number of 64 bits");
        return false;
    }
    *number = value->negative ? -(int64_t)(value->magnitude - 1) - 1 : (int64_t)value->magnitude;
    return true;
}

bool tsdl_size(struct tsdl_parser *parser, const struct tsdl_attribute *attribute, uint32_t *bits) {
    uint64_t number = 0;
    if (!tsdl_unsigned(parser, attribute, 1, &number)) {
        return false;
    }
    if (number > CTF_MAX_BITS) {
        tsdl_past_limit(parser, "a size or an alignment in bits", CTF_MAX_BITS);
    }
    *bits = (uint32_t)number;
    return true;
}

bool tsdl_alignment(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                    uint32_t *bits) {
    const struct tsdl_value *value = &attribute->value;
    if (value->kind != TSDL_NUMBER || value->negative || value->magnitude == 0 ||
        (value->magnitude & (value->magnitude - 1)) != 0) {
        tsdl_wrong_value(parser, attribute, "a power of two");
        return false;
    }
    return tsdl_size(parser, attribute, bits);
}

bool tsdl_is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    while (*words) {
        size_t other = strcspn(words, " ");
        if (other == length && memcmp(word, words, length) == 0) {
            return true;
        }
        words += other + (words[other] == ' ');
    }
    return false;
}

bool tsdl_one_of(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                 const char *words, const char *expected) {
    const struct tsdl_value *value = &attribute->value;
    char digits[24];
    snprintf(digits, sizeof digits, "%s%" PRIu64, value->negative ? "-" : "", value->magnitude);
    bool known = tsdl_is_among(value->kind == TSDL_NUMBER ? digits : value->text, words);
    if (!known || value->kind == TSDL_STRING) {
        tsdl_wrong_value(parser, attribute, known ? "written without quotes" : expected);
    }
    return known;
}

bool tsdl_boolean(struct tsdl_parser *parser, const struct tsdl_attribute *attribute, bool *truth) {
    *truth = attribute->value.magnitude == 1 || tsdl_is_among(attribute->value.text, "true TRUE 1");
    return tsdl_one_of(parser, attribute, "true TRUE 1 false FALSE 0", "true or false");
}

bool tsdl_text(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
               const char **text) {
    if (attribute->value.kind != TSDL_STRING && attribute->value.kind != TSDL_WORD) {
        tsdl_wrong_value(parser, attribute, "a string or a word");
        return false;
    }
    *text = attribute->value.text;
    return true;
}

bool tsdl_uuid(struct tsdl_parser *parser, const struct tsdl_attribute *attribute, uint8_t *uuid) {
    static const char pattern[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    const char *text = attribute->value.text;
    bool good = attribute->value.kind == TSDL_STRING && strlen(text) == strlen(pattern);
    for (size_t i = 0, digits = 0; good && pattern[i]; i++) {
        int digit = tsdl_digit((uint8_t)text[i]);
        good = pattern[i] == '-' ? text[i] == '-' : digit < 16;
        if (pattern[i] != '-') {
            uuid[digits / 2] = (uint8_t)(digits % 2 ? uuid[digits / 2] | digit : digit << 4);
            digits++;
        }
    }
    if (!good) {
        tsdl_wrong_value(parser, attribute,
                         "a string of hexadecimal digits in groups of 8-4-4-4-12");
    }
    return good;
}
