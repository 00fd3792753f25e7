/* Goes on after damage where no packet does. judge.c states how. */
#ifndef FXL_CTF_SALVAGE_H
#define FXL_CTF_SALVAGE_H

#include "ctf/walk.h"

struct ctf_stream;

/* Where a reading stands between two events. */
struct ctf_mark {
    uint64_t at;
    uint64_t clock;
    uint64_t earliest;
    bool big_endian;
};

/* Events that the scout has read ahead. */
struct ctf_batch {
    struct ctf_mark end;
    uint64_t count;
    bool has_findings;
    bool steps_back;
    bool falls; /* the time does, to less than half */
    enum {
        BATCH_SOUND,
        BATCH_CUT,
        BATCH_FAULTY
    } next; /* the event after it */
};

/* Where the reader must leave the stream as it is written. `from` and `to` are equal if only the
 * clock restarts. Each is a position as the reader counts when it is there. */
struct ctf_turn {
    uint64_t from;
    uint64_t to;
    int shift;         /* bytes by which `to` is counted further, to set the alignment right */
    bool is_last;      /* no event follows in the packet */
    bool blames_event; /* one starts at `from`, and has a fault */
    bool restarts;
};

/* All zeros is the start. */
struct ctf_salvage {
    uint64_t stop;     /* the reader calls ctf_salvage_go_on when it is here */
    bool has_given_up; /* on this packet */
    bool is_searched;  /* for other packets */

    struct ctf_batch held;
    uint64_t batch_size;
    uint64_t careful_until;
    uint64_t stamp_mask;  /* 0 if the event header has no time */
    uint64_t clock_range; /* of a short timestamp whose wraps say something; else 0 */
    uint64_t scout_steps;
    uint64_t spent; /* on looks that found nothing */

    struct ctf_turn *turns;
    size_t turn_count;
    size_t turn_capacity;
    size_t turns_taken;
    uint64_t judged_to;
    struct ctf_judge *judge; /* made at the first inquiry */
};

/* Call it when the head of a packet has been read. */
void ctf_salvage_enter(struct ctf_stream *stream);

/* Moves the stop on, and reports the damage that it passes. With `only_counts` it also passes the
 * events that have no finding. False ends the packet. */
bool ctf_salvage_go_on(struct ctf_stream *stream, bool only_counts);

/* For an undeclared id in a packet with a size; the event starts at `mark`. Returns whether the
 * reader should read on from there. */
bool ctf_salvage_packet(struct ctf_stream *stream, struct ctf_mark mark);

void ctf_salvage_free(struct ctf_stream *stream);

#endif
