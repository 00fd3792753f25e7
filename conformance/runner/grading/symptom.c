#include "runner/grading/symptom.h"

#include <ctype.h>
#include <string.h>

#include "core/bytes.h"

enum {
    LONGEST_KEY = 160,
    FEWEST_KEPT_BITS = 7, /* fewer agree too often by chance */
    ROUNDED_BITS = 20,
    WORDS_OF_A_REASON = 3
};

const char *const failure_kind_names[FAILURE_KIND_COUNT] = {"crash", "hang",    "flood",
                                                            "wrong", "refusal", "leak"};

struct symptom difference_symptom(struct pool *pool, const char *field, const char *shape) {
    return (struct symptom){.kind = FAILURE_WRONG,
                            .key = pool_format(pool, "%s: %s", field, shape ? shape : "wrong"),
                            .field = pool_format(pool, "%s", field),
                            .shape = shape};
}

const char *shape_of_number(uint64_t expected, uint64_t observed) {
    uint64_t apart = expected > observed ? expected - observed : observed - expected;
    uint64_t changed = expected ^ observed;
    uint64_t lowest = changed & (~changed + 1);
    if (observed == 0 || (lowest >> FEWEST_KEPT_BITS != 0 && observed < lowest)) {
        return "high bits lost";
    }
    if (lowest >> FEWEST_KEPT_BITS != 0 && (observed | (lowest - 1)) == UINT64_MAX) {
        return "sign extended";
    }
    return apart <= expected >> ROUNDED_BITS ? "inexact" : NULL;
}

const char *shape_of_bytes(struct fxt_bytes expected, struct fxt_bytes observed) {
    size_t shared = expected.length < observed.length ? expected.length : observed.length;
    if (shared > 0 && memcmp(expected.data, observed.data, shared) != 0) {
        return NULL;
    }
    return observed.length < expected.length ? "cut short" : "too long";
}

const char *shape_of_text(struct fxt_bytes expected, struct fxt_bytes observed) {
    for (size_t i = 0; i < expected.length && i < observed.length; i++) {
        if (expected.data[i] != observed.data[i]) {
            bool special = expected.data[i] < ' ' || expected.data[i] > '~';
            return special ? "special character changed" : NULL;
        }
    }
    return shape_of_bytes(expected, observed);
}

static bool is_word_byte(char byte) {
    return isalnum((uint8_t)byte) || byte == '_';
}

/* The length of the number that starts here, or 0. A word of hexadecimal digits is one too. */
static size_t number_length(const char *at, bool starts_word) {
    size_t sign = starts_word && at[0] == '-';
    size_t length = strspn(at + sign, starts_word ? "0123456789abcdefABCDEFx" : "0123456789");
    if (starts_word && is_word_byte(at[sign + length])) {
        length = strspn(at + sign, "0123456789");
    }
    for (size_t i = 0; i < length; i++) {
        if (isdigit((uint8_t)at[sign + i])) {
            return sign + length;
        }
    }
    return 0;
}

/* Likewise for a quotation, which may hold escaped quotes. */
static size_t quotation_length(const char *at) {
    if (!strchr("\"'`", at[0])) {
        return 0;
    }
    for (size_t i = 1; at[i] != '\0' && at[i] != '\n'; i++) {
        if (at[i] == at[0]) {
            return i + 1;
        }
        i += at[i] == '\\' && at[i + 1] != '\0';
    }
    return 0;
}

/* Likewise for a path from the root, or one into the folder that is new for each run. */
static size_t path_length(const char *at) {
    size_t length = strcspn(at, " \t\n:,()[]=\"'");
    return (at[0] == '/' && length > 1) ||
                   fxl_contains((const uint8_t *)at, length, "/" PROGRAM "-")
               ? length
               : 0;
}

/* A list of numbers is one, whatever its length. */
static void add_number(struct fxt_text_buffer *text, size_t *last_number_end) {
    if (*last_number_end > 0 &&
        *last_number_end + strspn((char *)text->data + *last_number_end, " ,.:-") == text->length) {
        text->length = *last_number_end - 1;
    }
    buffer_add_text(text, "N");
    *last_number_end = text->length;
}

const char *without_particulars(struct pool *pool, const char *message) {
    struct fxt_text_buffer text = {0};
    size_t last_number_end = 0;
    for (const char *at = message; !strchr("\r\n", *at) && text.length < LONGEST_KEY;) {
        bool starts_word = at == message || !is_word_byte(at[-1]);
        size_t quotation = starts_word ? quotation_length(at) : 0;
        size_t path = starts_word ? path_length(at) : 0;
        size_t number = number_length(at, starts_word);
        if (quotation > 0 || path > 0) {
            buffer_add_text(&text, quotation > 0 ? "\"...\"" : "PATH");
            at += quotation > 0 ? quotation : path;
        } else if (number > 0) {
            add_number(&text, &last_number_end);
            at += number;
        } else {
            buffer_add(&text, at++, 1);
        }
    }
    return buffer_to_pool(&text, pool);
}

static size_t count_words(const char *text) {
    size_t words = 0;
    for (const char *at = text; *at; at++) {
        words += islower((uint8_t)at[0]) && !isalpha((uint8_t)at[1]);
    }
    return words;
}

const char *last_complaint(struct pool *pool, struct fxt_bytes errors) {
    struct fxt_bytes last = {0};
    for (struct fxt_bytes line; next_line(&errors, &line);) {
        last = line.length > 0 ? line : last;
    }
    /* Each caller on the way out may have put its own context in front of the reason. */
    const char *line = pool_copy(pool, last.data, last.length);
    for (size_t at = strlen(line); at >= 2; at--) {
        bool after_joint =
            line[at - 1] == ' ' &&
            (line[at - 2] == ':' || (at > 2 && strncmp(line + at - 3, " -", 2) == 0));
        const char *reason = after_joint ? without_particulars(pool, line + at) : "";
        if (count_words(reason) >= WORDS_OF_A_REASON) {
            return reason;
        }
    }
    return without_particulars(pool, line + strspn(line, " \t"));
}
