#include "harness/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/utf8.h"

enum {
    MOST_PIECES = 2048,
    DETAIL_BYTES = 2048
};

_Noreturn void property_failed(const char *property, const char *detail) {
    fprintf(stderr, "property failed: %s\n%s\n", property, detail ? detail : "");
    abort();
}

bool buffer_add(void *context, const uint8_t *bytes, size_t length) {
    REQUIRE(fxt_text_append(context, bytes, length), "the harness has memory");
    return true;
}

void buffer_free(struct fxt_text_buffer *buffer) {
    free(buffer->data);
    *buffer = (struct fxt_text_buffer){0};
}

void buffer_add_text(struct fxt_text_buffer *buffer, const char *text) {
    buffer_add(buffer, (const uint8_t *)text, text ? strlen(text) : 0);
    buffer_add(buffer, (const uint8_t *)"|", 1);
}

/* Several times faster than snprintf under a sanitizer. */
void buffer_add_number(struct fxt_text_buffer *buffer, uint64_t number) {
    uint8_t digits[24];
    size_t first = sizeof digits - 1;
    digits[first] = '|';
    do {
        digits[--first] = (uint8_t)('0' + number % 10);
        number /= 10;
    } while (number);
    buffer_add(buffer, digits + first, sizeof digits - first);
}

void buffer_end_line(struct fxt_text_buffer *buffer) {
    buffer_add(buffer, (const uint8_t *)"\n", 1);
}

bool same_bytes(struct fxt_bytes first, struct fxt_bytes second) {
    return first.length == second.length &&
           (first.length == 0 || memcmp(first.data, second.data, first.length) == 0);
}

static size_t common_start(struct fxt_bytes first, struct fxt_bytes second) {
    size_t at = 0;
    while (at < first.length && at < second.length && first.data[at] == second.data[at]) {
        at++;
    }
    return at;
}

void require_same_bytes(struct fxt_bytes expected, struct fxt_bytes found, const char *property) {
    if (!same_bytes(expected, found)) {
        char detail[DETAIL_BYTES];
        snprintf(detail, sizeof detail, "expected %zu bytes, found %zu; they differ from byte %zu",
                 expected.length, found.length, common_start(expected, found));
        property_failed(property, detail);
    }
}

static void show_line(const char *label, struct fxt_bytes text, size_t at) {
    fprintf(stderr, "%s ", label);
    for (size_t i = at; i < text.length && i < at + DETAIL_BYTES && text.data[i] != '\n'; i++) {
        bool printable = text.data[i] >= ' ' && text.data[i] <= '~';
        fprintf(stderr, printable ? "%c" : "\\x%02x", text.data[i]);
    }
    fputc('\n', stderr);
}

static size_t line_start(struct fxt_bytes text, size_t at) {
    while (at > 0 && text.data[at - 1] != '\n') {
        at--;
    }
    return at;
}

void require_same_lines(struct fxt_bytes expected, struct fxt_bytes found, const char *property) {
    if (!same_bytes(expected, found)) {
        size_t start = line_start(expected, common_start(expected, found));
        show_line("expected", expected, start);
        show_line("found   ", found, start);
        property_failed(property, NULL);
    }
}

static void require_plain(struct fxt_bytes text, bool line_feeds, const char *property) {
    for (size_t at = 0, size = 0; at < text.length; at += size) {
        uint32_t code_point = text.data[at];
        size =
            code_point < 0x80 ? 1 : fxl_utf8_decode(text.data + at, text.length - at, &code_point);
        if (size == 0 || (fxl_is_control(code_point) && !(line_feeds && code_point == '\n'))) {
            show_line("found", text, line_start(text, at));
            property_failed(property, NULL);
        }
    }
}

void require_plain_text(struct fxt_bytes text, const char *property) {
    require_plain(text, true, property);
}

void require_plain_line(const char *line, const char *property) {
    require_plain((struct fxt_bytes){(const uint8_t *)line, line ? strlen(line) : 0}, false,
                  property);
}

void feed(struct fxt_bytes input, struct choices *choices, piece_fn *take, void *context) {
    size_t most = input.length;
    if (choices) {
        most = (input.length / MOST_PIECES + 1) << choose_below(choices, 11);
    }
    uint8_t *room = malloc(most ? most : 1);
    REQUIRE(room, "the harness has memory");
    bool wanted = true;
    for (size_t at = 0, length = 0; wanted && at < input.length; at += length) {
        length = choices ? choose_below(choices, most + 1) : most;
        length = length < input.length - at ? length : input.length - at;
        uint8_t *piece = memcpy(room + most - length, input.data + at, length);
        wanted = take(context, piece, length);
        memset(piece, 0xa5, length);
    }
    free(room);
}

int file_with(struct fxt_bytes content) {
    static FILE *file;
    file = file ? file : tmpfile();
    REQUIRE(file, "the harness has a temporary file");
    int fd = fileno(file);
    /* Cutting a file to nothing first would make some file systems write it out. */
    REQUIRE(pwrite(fd, content.data, content.length, 0) == (ssize_t)content.length &&
                ftruncate(fd, (off_t)content.length) == 0 && lseek(fd, 0, SEEK_SET) == 0,
            "the harness can write its temporary file");
    return fd;
}
