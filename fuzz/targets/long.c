/* The parser and recovery on traces that outgrow a size field or the 1 MiB window, from inputs
 * small enough to mutate. The input is a trace in which a repeat mark stands for many words.
 *
 * The mark is a word's bytes: "REP", a span, and a little-endian count. It adds `count` words, each
 * a copy of the one `span` words before it; or zeros, if there is none. */
#include <string.h>

#include "core/words.h"
#include "harness/linting.h"
#include "harness/recovering.h"

enum {
    MOST_BYTES = 2304 << 10
};

static void repeat(struct fxt_text_buffer *trace, const uint8_t *mark) {
    uint8_t pattern[UINT8_MAX * FXT_WORD_BYTES] = {0};
    size_t span = (size_t)mark[3] * FXT_WORD_BYTES;
    if (span && span <= trace->length) {
        memcpy(pattern, trace->data + trace->length - span, span);
    } else {
        span = sizeof pattern;
    }
    uint64_t end = trace->length + (fxl_load(mark, false) >> 32) * FXT_WORD_BYTES;
    /* Otherwise nearly every mutation of the count would make the slowest input there is. */
    while (end <= MOST_BYTES && trace->length < end) {
        uint64_t left = end - trace->length;
        buffer_add(trace, pattern, left < span ? (size_t)left : span);
    }
}

static struct fxt_text_buffer expand(struct fxt_bytes input) {
    struct fxt_text_buffer trace = {0};
    for (size_t at = 0; at < input.length; at += FXT_WORD_BYTES) {
        size_t length = input.length - at < FXT_WORD_BYTES ? input.length - at : FXT_WORD_BYTES;
        if (length == FXT_WORD_BYTES && memcmp(input.data + at, "REP", 3) == 0) {
            repeat(&trace, input.data + at);
        } else {
            buffer_add(&trace, input.data + at, length);
        }
    }
    return trace;
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    struct fxt_text_buffer trace = expand(input);
    (choose_one_in(choices, 2) ? check_parser : check_recovery)(bytes_of(&trace), choices);
    buffer_free(&trace);
}
