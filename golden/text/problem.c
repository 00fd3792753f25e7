#include "text/problem.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct text_excerpt fxt_text_excerpt(const char *text, size_t length) {
    struct text_excerpt excerpt = {""};
    size_t used = 0;
    size_t at = 0;
    for (; at < length && used + sizeof "\\x00..." <= sizeof excerpt.text; at++) {
        unsigned byte = (uint8_t)text[at];
        if (byte >= ' ' && byte < 0x7f) {
            excerpt.text[used++] = (char)byte;
        } else {
            used += (size_t)snprintf(excerpt.text + used, sizeof "\\x00", "\\x%02x", byte);
        }
    }
    if (at < length) {
        memcpy(excerpt.text + used, "...", 3);
    }
    return excerpt;
}

static void describe_place(const struct text_problem *problem, char *place, size_t size) {
    const char *name = problem->key ? problem->key : "";
    struct text_excerpt key = fxt_text_excerpt(name, strlen(name));
    if (problem->list) {
        (void)snprintf(place, size, ", key \"%s[%zu]%s%s\"", problem->list, problem->item,
                       problem->key ? "." : "", key.text);
    } else if (problem->key) {
        (void)snprintf(place, size, ", key \"%s\"", key.text);
    }
}

bool fxt_text_fail(struct text_problem *problem, enum fxt_text_status status, const char *format,
                   ...) {
    if (problem->status != FXT_TEXT_OK) {
        return false;
    }
    char place[128] = "";
    describe_place(problem, place, sizeof place);
    size_t used = (size_t)snprintf(problem->message, sizeof problem->message,
                                   "line %" PRIu64 "%s: ", problem->line, place);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->message + used, sizeof problem->message - used, format, arguments);
    va_end(arguments);
    problem->status = status;
    return false;
}

bool fxt_text_no_memory(struct text_problem *problem) {
    return fxt_text_fail(problem, FXT_TEXT_NO_MEMORY, "out of memory");
}

bool fxt_text_write_failed(struct text_problem *problem) {
    return fxt_text_fail(problem, FXT_TEXT_WRITE_FAILED, "the output could not be written");
}
