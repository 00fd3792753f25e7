/* The rows to compare: those of a scenario, of a reader's output, and of a writer's trace. */
#ifndef CONFORM_MEANING_H
#define CONFORM_MEANING_H

#include "cases/scenario.h"

/* All in the scenario's pool. */
struct meaning {
    struct row *rows;
    size_t count;
    const char *problem;        /* why the output is no sound text or trace, or NULL */
    struct fxt_bytes bad_line;  /* the line with that problem */
    const char *trailing_words; /* the first such warning, or NULL */
    const char *strange_type;   /* of the first line that was ignored for it, or NULL */
};

/* As the declared library would report it. */
struct meaning expected_meaning(struct scenario *scenario);

/* Both stop at a few rows more than the scenario has. */
struct meaning meaning_of_text(struct scenario *scenario, struct fxt_bytes text);
struct meaning meaning_of_trace(struct scenario *scenario, struct fxt_bytes trace);

/* The parser hands on only the start of a large record. This finds the rest in the whole trace. */
struct fxt_record with_whole_payload(const struct fxt_record *record, struct fxt_bytes trace);

/* Appends lines from this row on, until there are at least `enough` bytes. */
void print_rows(struct fxt_text_buffer *buffer, const struct meaning *meaning, size_t first,
                size_t enough);

#endif
