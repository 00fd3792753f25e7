/* The input is text to encode, in either form. */
#include <stdlib.h>
#include <string.h>

#include "harness/linting.h"
#include "harness/texting.h"

enum {
    MOST_REPEATED = 2 << 20
};

/* A short line may rightly expand to 512 MiB, which only costs time. */
static bool asks_for_much(const char *text, const char *end) {
    for (; text < end; text += strlen(text) + 1) {
        for (const char *key = strstr(text, "\"length\""); key;
             key = strstr(key + 1, "\"length\"")) {
            double length = strtod(key + strcspn(key, "0123456789"), NULL);
            if (length > MOST_REPEATED && length <= FXT_TEXT_MAX_LINE_BYTES) {
                return true;
            }
        }
    }
    return false;
}

static void check_pieces(struct fxt_bytes input, const struct converted *whole,
                         struct choices *choices) {
    const char *property = "encoding does not depend on chunking";
    struct converted chunked = encode_text(input, choices);
    require_same_lines(bytes_of(&whole->failure), bytes_of(&chunked.failure), property);
    if (whole->status == FXT_TEXT_OK) {
        require_same_bytes(bytes_of(&whole->output), bytes_of(&chunked.output), property);
    }
    converted_free(&chunked);
}

static void check_encoding(struct fxt_bytes input, struct choices *choices, bool may_be_raw) {
    struct converted whole = encode_text(input, NULL);
    struct fxt_bytes trace = bytes_of(&whole.output);
    /* Resolved text in pieces reserves the largest tables, which is slow under a sanitizer. */
    if (may_be_raw || choose_one_in(choices, 64)) {
        check_pieces(input, &whole, choices);
    }
    if (whole.status == FXT_TEXT_OK && !may_be_raw) {
        struct lint_result linted = lint(trace, &(struct lint_setup){.no_timeline = true});
        require_no_error(&linted, "what is encoded from the resolved form has no lint error");
        lint_result_free(&linted);
    }
    if (whole.status == FXT_TEXT_OK) {
        check_resolved_form(trace, choices);
    }
    converted_free(&whole);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    struct fxt_text_buffer copy = {0};
    buffer_add(&copy, input.data, input.length);
    const char *text = (const char *)copy.data;
    if (!asks_for_much(text, text + input.length)) {
        check_encoding(input, choices, strstr(text, "\"raw\"") || strstr(text, "\\u00"));
    }
    buffer_free(&copy);
}
