/* Reads an event at any place, and says in points how much speaks for it. */
#ifndef FXL_CTF_SALVAGE_EVIDENCE_H
#define FXL_CTF_SALVAGE_EVIDENCE_H

#include "ctf/stream.h"

enum {
    CTF_BIT = 8,                     /* points: evidence that halves the odds of chance */
    CTF_SHORTEST_TELLING_CLOCK = 16, /* bits: a shorter one fits by chance too often */
    CTF_HABITS = 2048
};

/* What the events of a stream are usually like. All zeros knows nothing. */
struct ctf_habits {
    uint32_t events;
    uint32_t step_count;
    uint32_t steps[66]; /* from one time to the next, by their number of bits */
    struct {
        uint32_t tag;
        uint32_t count;
    } seen[CTF_HABITS]; /* classes and values */
};

enum ctf_shape {
    SHAPE_NONE,
    SHAPE_UNDECLARED, /* a header with such an id */
    SHAPE_FAULTY,
    SHAPE_CUT,       /* by the end of the packet */
    SHAPE_TOO_LARGE, /* for the probe to tell */
    SHAPE_WHOLE
};

/* A possible event. Its positions are those of the packet, without the phase. */
struct ctf_candidate {
    uint64_t at;
    uint64_t end;
    uint64_t stamp;
    int32_t points;     /* for all but its time */
    uint8_t stamp_bits; /* 0 if it has no time */
    uint8_t phase;      /* bytes that are added to a position before it is aligned */
    uint8_t shape;
    uint8_t id;     /* a hash of an undeclared one */
    bool is_odd;    /* a value is unlike all that its field has had */
    bool is_filler; /* text, one byte repeated, or a row of a table of numbers */
};

struct ctf_probe {
    const struct ctf_stream_class *class;
    const struct ctf_field *header;
    struct ctf_cursor view;
    uint64_t limit; /* the end of the packet, which may be past that of the view */
    uint64_t steps; /* that large events may take; each reading earns a few more */
    struct ctf_walk walk;
    struct ctf_roles roles;
};

/* Lets the probe see the packet from `from` to `to`, and events of the largest size that start
 * there. False if the job was given up. */
bool ctf_probe_aim(struct ctf_probe *probe, struct ctf_stream *stream, uint64_t from, uint64_t to);

/* Reads the event at the candidate's place and phase, and fills in the rest. */
void ctf_examine(struct ctf_probe *probe, const struct ctf_habits *habits,
                 struct ctf_candidate *candidate);

/* Adds a whole event, which follows one of the time `clock`. */
void ctf_learn(struct ctf_probe *probe, struct ctf_habits *habits,
               const struct ctf_candidate *event, uint64_t clock);

/* For its time, right after an event of the time `clock`, or with a gap between them. */
int32_t ctf_time_points(const struct ctf_habits *habits, const struct ctf_candidate *event,
                        uint64_t clock);
int32_t ctf_time_points_after_gap(const struct ctf_habits *habits,
                                  const struct ctf_candidate *event, uint64_t clock);

static inline uint64_t ctf_time_of(const struct ctf_candidate *event, uint64_t clock) {
    return event->stamp_bits ? ctf_advance_clock(clock, event->stamp, event->stamp_bits) : clock;
}

/* Programs are full of tables of small numbers, which read as events with such times. */
static inline bool ctf_has_small_stamp(const struct ctf_candidate *event) {
    return event->stamp_bits >= 24 && event->stamp_bits < 64 &&
           event->stamp >> event->stamp_bits / 2 == 0;
}

/* As a terminal would show it, with colours. */
static inline bool ctf_is_text(uint8_t byte) {
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t' ||
           byte == 0x1b;
}

#endif
