/* fnmatch will not do: a name may hold a NUL, and glibc's lets "??" match one character of two
 * bytes. */
#include "common/globs.h"

#include <string.h>
#include <wctype.h>

#include "core/utf8.h"

enum {
    FIRST_STRAY_BYTE = 0x110000, /* past every code point */
    LONGEST_CLASS = 8
};

struct cursor {
    const char *at;
    const char *end;
};

static uint32_t take(struct cursor *text) {
    uint32_t character = 0;
    size_t size =
        fxl_utf8_decode((const uint8_t *)text->at, (size_t)(text->end - text->at), &character);
    if (size == 0) {
        return FIRST_STRAY_BYTE + (uint8_t)*text->at++;
    }
    text->at += size;
    return character;
}

static uint32_t take_literal(struct cursor *glob) {
    glob->at += glob->at[0] == '\\' && glob->at[1] != '\0';
    return take(glob);
}

/* One of a set: a character, a range, or a class of ASCII such as [:digit:]. */
static bool take_member(struct cursor *glob, uint32_t character) {
    size_t length =
        strncmp(glob->at, "[:", 2) == 0 ? strspn(glob->at + 2, "abcdefghijklmnopqrstuvwxyz") : 0;
    if (length > 0 && length < LONGEST_CLASS && strncmp(glob->at + 2 + length, ":]", 2) == 0) {
        char name[LONGEST_CLASS] = "";
        memcpy(name, glob->at + 2, length);
        glob->at += length + 4;
        return character < 0x80 && iswctype((wint_t)character, wctype(name));
    }
    uint32_t first = take_literal(glob);
    uint32_t last = first;
    if (glob->at[0] == '-' && glob->at[1] != ']' && glob->at[1] != '\0') {
        glob->at++;
        last = take_literal(glob);
    }
    return character >= first && character <= last;
}

/* Takes what stands for one character. A "[" that is never closed stands for itself. */
static bool take_one(struct cursor *glob, uint32_t character) {
    if (*glob->at == '?') {
        glob->at++;
        return true;
    }
    if (*glob->at == '[') {
        bool negated = glob->at[1] == '!' || glob->at[1] == '^';
        struct cursor set = {glob->at + 1 + negated, glob->end};
        bool found = false;
        while (set.at < set.end) {
            found |= take_member(&set, character);
            if (*set.at == ']') {
                glob->at = set.at + 1;
                return found != negated;
            }
        }
    }
    return take_literal(glob) == character;
}

bool glob_matches(const char *glob, const void *name, size_t length) {
    struct cursor pattern = {glob, strchr(glob, '\0')};
    if (length == 0) {
        return glob[strspn(glob, "*")] == '\0';
    }
    if (length == (size_t)(pattern.end - glob) && memcmp(glob, name, length) == 0) {
        return true;
    }
    struct cursor text = {name, (const char *)name + length};
    /* On a mismatch, only the latest star need take one more character. */
    const char *after_star = NULL;
    struct cursor past_star = text;
    while (text.at < text.end) {
        if (*pattern.at == '*') {
            after_star = ++pattern.at;
            past_star = text;
        } else if (pattern.at == pattern.end || !take_one(&pattern, take(&text))) {
            if (after_star == NULL) {
                return false;
            }
            (void)take(&past_star);
            text = past_star;
            pattern.at = after_star;
        }
    }
    return pattern.at[strspn(pattern.at, "*")] == '\0';
}
