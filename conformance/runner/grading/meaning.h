/* The rows to compare: those of a scenario, of a reader's output, and of a writer's trace. */
#ifndef CONFORM_MEANING_H
#define CONFORM_MEANING_H

#include <fxtlint/parser.h>

#include "cases/scenario.h"

/* All in the scenario's pool. */
struct meaning {
    struct row *rows;
    size_t count;
    const char *problem;        /* why the output is no sound text or trace, or NULL */
    const char *problem_key;    /* that problem without its particulars */
    struct fxt_bytes bad_line;  /* the line with that problem */
    const char *trailing_words; /* the first such warning, or NULL */
    const char *strange_type;   /* of the first line that was ignored for it, or NULL */
};

/* As the declared library would report it. */
struct meaning expected_meaning(struct scenario *scenario);

/* Moves the expected times as a library that rebases does. `observed`, which may be NULL, shows
 * whether it counts from a record that it does not report. */
void rebase_meaning(const struct scenario *scenario, struct meaning *expected,
                    const struct meaning *observed);

/* Both stop at a few rows more than the scenario has. */
struct meaning meaning_of_text(struct scenario *scenario, struct fxt_bytes text);
struct meaning meaning_of_trace(struct scenario *scenario, struct fxt_bytes trace);

struct listener {
    fxtlint_finding_fn *on_finding; /* gets the first of each rule, unless `every_finding` */
    fxtlint_record_fn *on_record;
    void *context;
    bool every_finding;
    bool notes;
    bool timeline;
};

/* Runs the reference parser over a trace in memory. Returns the limit that stopped it, or NULL. */
const char *parse_trace(struct pool *pool, struct fxt_bytes trace, const struct listener *listener);

/* The parser hands on only the start of a large record. This finds the rest in the whole trace. */
struct fxt_record with_whole_payload(const struct fxt_record *record, struct fxt_bytes trace);

/* Appends lines from this row on, until there are at least `enough` bytes. */
void print_rows(struct fxt_text_buffer *buffer, const struct meaning *meaning, size_t first,
                size_t enough);

#endif
