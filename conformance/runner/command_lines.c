#include "runner/command_lines.h"

#include <stdio.h>
#include <string.h>

#include "core/utf8.h"
#include "runner/grading/traces.h"

/* Whether a report would show the word as it is. */
static bool is_printable(const char *word) {
    size_t length = strlen(word);
    for (size_t at = 0, size = 0; at < length; at += size) {
        uint32_t code_point = 0;
        size = fxl_utf8_decode((const uint8_t *)word + at, length - at, &code_point);
        if (size == 0 || fxl_is_control(code_point)) {
            return false;
        }
    }
    return strstr(word, "##") == NULL;
}

static void add_quoted(struct fxt_text_buffer *line, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
    buffer_add_text(line, line->length > 0 ? " " : "");
    if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
        buffer_add_text(line, word);
        return;
    }
    bool printable = is_printable(word);
    buffer_add_text(line, printable ? "'" : "$'");
    for (const char *at = word; *at; at++) {
        unsigned byte = (uint8_t)*at;
        char escape[sizeof "\\000"];
        if (!printable && (byte < ' ' || byte > '~' || strchr("'\\#", *at))) {
            snprintf(escape, sizeof escape, "\\%03o", byte);
            buffer_add_text(line, escape);
        } else if (byte == '\'') {
            buffer_add_text(line, "'\\''");
        } else {
            buffer_add(line, at, 1);
        }
    }
    buffer_add_text(line, "'");
}

static const char *end_with(struct fxt_text_buffer *line, char **words, struct pool *pool) {
    while (*words) {
        add_quoted(line, *words++);
    }
    return buffer_to_pool(line, pool);
}

const char *adapter_command(const struct settings *settings, struct pool *pool) {
    return end_with(&(struct fxt_text_buffer){0}, settings->command, pool);
}

const char *implementation_name(const struct settings *settings, struct pool *pool) {
    return settings->declaration.name ? settings->declaration.name
                                      : adapter_command(settings, pool);
}

const char *rerun_command(const struct settings *settings, struct pool *pool,
                          const struct test_case *test) {
    struct fxt_text_buffer line = {0};
    add_quoted(&line, settings->self);
    add_quoted(&line, side_name(settings->side));
    for (size_t i = 0; i < settings->for_rerun.count; i++) {
        add_quoted(&line, settings->for_rerun.items[i]);
    }
    add_quoted(&line, is_trace(test) ? "--trace" : "--case");
    add_quoted(&line, is_trace(test) ? test->key : test->name);
    add_quoted(&line, "--");
    return end_with(&line, settings->command, pool);
}

const char *update_command(char **argv, struct pool *pool) {
    struct fxt_text_buffer line = {0};
    add_quoted(&line, argv[0]);
    add_quoted(&line, argv[1]);
    add_quoted(&line, "--update-known-failures");
    return end_with(&line, argv + 2, pool);
}
