#include "harness/inputs.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "harness/harness.h"

static bool read_hex(FILE *file, struct fxt_text_buffer *input) {
    static const char digits[] = "0123456789abcdef";
    unsigned pending = 1;
    bool comment = false;
    for (int letter = getc(file); letter != EOF; letter = getc(file)) {
        comment = letter == '#' || (comment && letter != '\n');
        if (comment || isspace(letter)) {
            continue;
        }
        const char *digit = memchr(digits, tolower(letter), sizeof digits - 1);
        if (!digit) {
            return false;
        }
        pending = pending << 4 | (unsigned)(digit - digits);
        if (pending > UINT8_MAX) {
            buffer_add(input, &(uint8_t){(uint8_t)pending}, 1);
            pending = 1;
        }
    }
    return pending == 1;
}

static bool read_binary(FILE *file, struct fxt_text_buffer *input) {
    uint8_t block[4096];
    while (!feof(file) && !ferror(file)) {
        buffer_add(input, block, fread(block, 1, sizeof block, file));
    }
    return true;
}

static bool read_input(const char *path, struct fxt_text_buffer *input) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    const char *suffix = strrchr(path, '.');
    bool hex = suffix && strcmp(suffix, ".hex") == 0;
    bool read = (hex ? read_hex : read_binary)(file, input) && !ferror(file);
    return fclose(file) == 0 && read;
}

bool for_each_input(const char *pattern, input_fn *take, void *context) {
    glob_t matches;
    bool good = glob(pattern, GLOB_NOCHECK, NULL, &matches) == 0;
    for (size_t i = 0; good && i < matches.gl_pathc; i++) {
        struct fxt_text_buffer input = {0};
        buffer_add(&input, NULL, 0);
        good = read_input(matches.gl_pathv[i], &input);
        if (good) {
            take(context, matches.gl_pathv[i], bytes_of(&input));
        } else {
            fprintf(stderr, "cannot read %s\n", matches.gl_pathv[i]);
        }
        buffer_free(&input);
    }
    globfree(&matches);
    return good;
}
