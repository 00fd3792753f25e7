/* Runs the text form in both directions. `pieces` is as for feed(). */
#ifndef FUZZ_HARNESS_TEXTING_H
#define FUZZ_HARNESS_TEXTING_H

#include "harness/harness.h"
#include "text/line.h"

struct converted {
    enum fxt_text_status status; /* WRITE_FAILED if the output grew too large to be worth it */
    struct fxt_text_buffer output;
    struct fxt_text_buffer failure;
};

struct converted dump_text(struct fxt_bytes trace, enum fxt_text_form form, struct choices *pieces);
struct converted encode_text(struct fxt_bytes text, struct choices *pieces);
void converted_free(struct converted *converted);

/* The properties of dumping any bytes. */
void check_raw_form(struct fxt_bytes trace, struct choices *choices);
void check_resolved_form(struct fxt_bytes trace, struct choices *choices);

#endif
