/* What one failure has in common with others of the same bug. It depends on that failure alone, so
 * its key is the same in every run, whichever input shows it. */
#ifndef CONFORM_SYMPTOM_H
#define CONFORM_SYMPTOM_H

#include "model/pool.h"

/* Causes are reported in this order. */
enum failure_kind {
    FAILURE_CRASH,
    FAILURE_HANG,
    FAILURE_FLOOD,
    FAILURE_WRONG, /* records or a trace that differ from those expected */
    FAILURE_REFUSAL,
    FAILURE_LEAK,
    FAILURE_KIND_COUNT
};

extern const char *const failure_kind_names[FAILURE_KIND_COUNT];

static inline bool is_slow_kind(enum failure_kind kind) {
    return kind == FAILURE_HANG || kind == FAILURE_FLOOD;
}

/* Its texts may hold anything that the adapter printed. */
struct symptom {
    enum failure_kind kind;
    const char *key;   /* one line, without numbers, addresses or text from the input */
    const char *field; /* of a difference: where it is, or NULL */
    const char *shape; /* and what became of the value or record, or NULL if nothing stands out */
    bool located;      /* the key names the function that crashed */
};

/* FIELD: SHAPE */
struct symptom difference_symptom(struct pool *pool, const char *field, const char *shape);

/* Each is NULL if the wrong value has no plain relation to the right one. */
const char *shape_of_number(uint64_t expected, uint64_t observed);
const char *shape_of_bytes(struct fxt_bytes expected, struct fxt_bytes observed);
const char *shape_of_text(struct fxt_bytes expected, struct fxt_bytes observed);

/* The first line of a message, with a placeholder for each number, quotation and path. */
const char *without_particulars(struct pool *pool, const char *message);

/* The innermost reason on the last line of standard error, without particulars. May be empty. */
const char *last_complaint(struct pool *pool, struct fxt_bytes errors);

#endif
