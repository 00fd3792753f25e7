/* Records drawn from a source of bytes: mostly sound, but reaching past every limit. */
#ifndef WRITER_TESTS_DRAW_H
#define WRITER_TESTS_DRAW_H

#include "writer/tests/calls.h"

enum {
    DRAW_MAX_ARGUMENTS = FXT_MAX_ARGUMENTS + 2,
    DRAW_FILLER_BYTES = 40000,
    DRAW_WORDS = 8
};

struct draw {
    byte_source_fn *source;
    void *context;
    bool ended; /* from then on, every byte is 0 */
    /* What drawn records point to. */
    struct fxt_argument arguments[DRAW_MAX_ARGUMENTS];
    uint64_t frames[260];
    char filler[DRAW_FILLER_BYTES];
};

extern const char *const draw_words[DRAW_WORDS];

void draw_start(struct draw *draw, byte_source_fn *source, void *context);
unsigned draw_below(struct draw *draw, unsigned bound); /* at most 256 */
bool draw_one_in(struct draw *draw, unsigned bound);
uint64_t draw_number(struct draw *draw);

/* Valid until the next is drawn. A large blob's payload is always the start of `filler`. */
struct fxt_record draw_record(struct draw *draw, enum fxt_kind kind);

#endif
