#include "core/recoded.h"

#include <stdio.h>
#include <stdlib.h>

#include <fxtlint/format.h>

#include "core/array.h"
#include "core/bytes.h"
#include "core/words.h"

enum {
    LINE_BYTES = 128 /* enough for the first two offsets of a dump */
};

static bool starts_trace(const uint8_t start[FXT_WORD_BYTES]) {
    return fxl_load(start, false) == FXT_MAGIC || fxl_load(start, true) == FXT_MAGIC ||
           fxl_starts_with(start, FXT_WORD_BYTES, "\x1f\x8b\x08") ||
           fxl_starts_with(start, FXT_WORD_BYTES, "\x28\xb5\x2f\xfd");
}

static bool name_it(struct fxl_guess *guess, const char *name, const char *command) {
    *guess = (struct fxl_guess){.name = name, .is_certain = true};
    snprintf(guess->advice, sizeof guess->advice, "turn it back with: %s", command);
    return true;
}

static bool guess_utf16(const uint8_t *bytes, size_t length, bool big_endian,
                        struct fxl_guess *guess) {
    const char *name = "a trace that was re-encoded as UTF-16 text";
    bool has_mark = fxl_starts_with(bytes, length, big_endian ? "\xfe\xff" : "\xff\xfe");
    uint8_t start[FXT_WORD_BYTES] = {0};
    size_t units = 0;
    bool is_latin1 = true;
    for (size_t at = has_mark ? 2 : 0; at + 1 < length; at += 2, units++) {
        bool fits = bytes[at + !big_endian] == 0;
        is_latin1 &= fits;
        if (units < sizeof start) {
            start[units] = fits ? bytes[at + big_endian] : UINT8_MAX;
        }
    }
    if (units < sizeof start || !starts_trace(start)) {
        return false;
    }
    if (!is_latin1) {
        *guess = (struct fxl_guess){name,
                                    "that changed its bytes, as `>` does in Windows PowerShell; "
                                    "copy the original again as binary data",
                                    true};
        return true;
    }
    return name_it(guess, name,
                   has_mark     ? "iconv -f UTF-16 -t LATIN1"
                   : big_endian ? "iconv -f UTF-16BE -t LATIN1"
                                : "iconv -f UTF-16LE -t LATIN1");
}

static bool guess_base64(const char *line, struct fxl_guess *guess) {
    /* Both magics, gzip and zstd. The advice also takes the alphabet for URLs. */
    static const char *const starts[] = {"EAAERnhUFg", "ABZUeEYEAB", "H4sI", "KLUv/", "KLUv_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (fxl_starts_with(line, strlen(line), starts[i])) {
            return name_it(guess, "a trace written out as base64 text", "tr _- /+ | base64 -di");
        }
    }
    return false;
}

/* How a dump writes each of its numbers. One of several bytes is little-endian. */
static const struct notation {
    size_t digits;
    int base;
    size_t bytes;
    const char *template; /* for Perl's pack */
} notations[] = {{2, 16, 1, "C"},   {4, 16, 2, "v"}, {8, 16, 4, "V"},
                 {16, 16, 8, "Q<"}, {3, 8, 1, "C"},  {6, 8, 2, "v"}};

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789abcdefABCDEF");
}

static bool spells_trace(const char *text, const struct notation *notation) {
    uint8_t start[FXT_WORD_BYTES];
    for (size_t at = 0; at < sizeof start; text += notation->digits) {
        text += strspn(text, " \t\r\n,");
        text += text[0] == '0' && text[1] == 'x' ? 2 : 0;
        char digits[2 * FXT_WORD_BYTES + 1] = "";
        if (count_digits(text) < notation->digits) {
            return false;
        }
        memcpy(digits, text, notation->digits);
        unsigned long long value = strtoull(digits, NULL, notation->base);
        for (size_t i = 0; i < notation->bytes; i++) {
            start[at++] = (uint8_t)(value >> 8 * i);
        }
    }
    return starts_trace(start);
}

/* hexdump and od print `*` for lines that repeat the one before, which `xxd -r` would make zeros.
 */
static bool advise_on_dump(const char *numbers, const struct notation *notation,
                           struct fxl_guess *guess) {
    const char *next_line = strchr(numbers, '\n');
    unsigned long sixteen = next_line != NULL ? strtoul(next_line, NULL, 10) : 0;
    char command[sizeof guess->advice - 32];
    snprintf(command, sizeof command,
             "perl -ne '/^(\\w+)([ \\w]*)/ or next; $k = %s($1)/16; print \"$l\" x ($k-$n); "
             "$n = $k+1; print $l = pack \"%s*\", map %s, split \" \", $2'",
             sixteen == 20   ? "oct"
             : sixteen == 16 ? "int"
                             : "hex",
             notation->template, notation->base == 8 ? "oct" : "hex");
    return name_it(guess, "a trace written out as text by hexdump or od", command);
}

/* xxd reads only 16 bytes of a line, unless it is told of more. */
static bool advise_on_xxd(const char *numbers, const char *name, struct fxl_guess *guess) {
    const char *next_line = strchr(numbers, '\n');
    bool is_wide = next_line == NULL || strtoul(next_line, NULL, 16) > 16;
    return name_it(guess, name, is_wide ? "xxd -r -c 256" : "xxd -r");
}

static bool guess_numbers(const char *line, struct fxl_guess *guess) {
    const char *name = "a trace written out as hexadecimal text";
    if (spells_trace(line, &notations[0])) {
        return name_it(guess, name, "xxd -r -p");
    }
    const char *numbers = line + strspn(line, "0");
    if (numbers != line && numbers[0] == ':' && spells_trace(numbers + 1, &notations[0])) {
        return advise_on_xxd(numbers, name, guess);
    }
    size_t digits = count_digits(numbers + strspn(numbers, " "));
    for (size_t i = 0; numbers != line && i < COUNT_OF(notations); i++) {
        if (digits == notations[i].digits && spells_trace(numbers, &notations[i])) {
            return advise_on_dump(numbers, &notations[i], guess);
        }
    }
    return false;
}

bool fxl_guess_recoded(const uint8_t *bytes, size_t length, struct fxl_guess *guess) {
    char line[LINE_BYTES + 1] = "";
    memcpy(line, bytes, length < LINE_BYTES ? length : LINE_BYTES);
    return guess_utf16(bytes, length, false, guess) || guess_utf16(bytes, length, true, guess) ||
           guess_base64(line, guess) || guess_numbers(line, guess);
}
