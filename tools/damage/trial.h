/* One trial: harm a source, lint and recover the result, and judge both. */
#ifndef TOOLS_DAMAGE_TRIAL_H
#define TOOLS_DAMAGE_TRIAL_H

#include "damage/harm.h"
#include "damage/oracle.h"
#include "damage/packed.h"

/* A source with what its trials share. The rest starts as zeros, and is made when first needed. */
struct subject {
    struct source source;
    struct source other; /* a small trace in the same byte order */
    struct packed gzip;
    struct packed zstd;
};

void subject_free(struct subject *subject);

/* The trace to append after a cut: the same one again, or another. */
const struct source *subject_other(struct subject *subject, uint64_t *seed);

/* Starts as zeros, and serves for any number of trials, which then share its memory. */
struct trial {
    struct damaged damaged;
    struct limits limits;
    struct fxt_text_buffer input;
    struct fxt_text_buffer stored; /* the compressed input; empty for a plain one */
    struct fxt_text_buffer output;
    bool counts_hidden;
    void (*on_miss)(void *context, const struct miss *miss); /* may be NULL */
    void *context;
    char failure[256];
};

struct result {
    struct score score;
    size_t hidden; /* after a flipped bit: the records that a parser without an error passes over */
    bool has_error;
    bool has_framing_error;
    bool drops;
    bool repairs;
};

void trial_free(struct trial *trial);

/* Begins a trial with the whole source, for the caller to strike. */
void trial_start(struct trial *trial, const struct source *source);

/* Begins a trial with this harm. Returns false, and sets `failure`, if this build cannot. */
bool trial_draw(struct trial *trial, struct subject *subject, enum harm harm, uint64_t seed);

/* Returns false, and sets `failure`, if the parser or recovery could not do its job. */
bool trial_run(struct trial *trial, struct result *result);

/* The parser finds no error, yet recovery drops or repairs; or it loses its framing, and recovery
 * does neither. */
bool has_two_verdicts(const struct result *result);

bool is_past_limits(const struct result *result, struct limits limits);

#endif
