/* Runs the parser or recovery over a trace as some caller might, and prints all that it is told. */
#ifndef CORPUS_PINNED_SESSION_H
#define CORPUS_PINNED_SESSION_H

#include <fxtlint/parser.h>

#include "seeded/maker.h"

/* A place where the container is damaged. */
struct interruption {
    size_t at;
    uint64_t missing;
    bool is_suspect;
};

struct session {
    size_t piece;
    enum fxtlint_ending ending;
    struct interruption interruptions[3]; /* by place; the one after the last is for the ending */
    size_t interruption_count;
    size_t checksum_span;  /* the container vouches for this many bytes at a time */
    size_t stopping_call;  /* of the callbacks, counted from 1; or 0 */
    size_t lost_in_second; /* bytes at the end that the second pass lacks */
    bool timeline;

    /* For the parser only. */
    bool notes;
    bool windowed;
    bool accept_path;
    bool takes_records;
    bool declines;
    size_t prelude;
    uint64_t max_per_rule;
};

/* The first has the whole trace in one piece. The second has all that can go wrong around it. */
struct session draw_plain_session(struct maker *maker);
struct session draw_session(struct maker *maker);

void print_check(struct fxt_bytes trace, const struct session *session);
void print_recovery(struct fxt_bytes trace, const struct session *session);
void print_both(const struct maker *maker, struct session session);

/* For what is too long to print. */
uint64_t add_to_sum(uint64_t sum, uint64_t value);
uint64_t add_bytes_to_sum(uint64_t sum, const uint8_t *bytes, size_t length);

#endif
