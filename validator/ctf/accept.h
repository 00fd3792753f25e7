/* The accept path: short programs that step over events. They answer only "certainly clean" or
 * "look closer", and leave every finding to the reference decoder. */
#ifndef FXL_CTF_ACCEPT_H
#define FXL_CTF_ACCEPT_H

#include "ctf/walk.h"

enum ctf_action {
    CTF_DO_END,
    CTF_DO_WORD, /* an unsigned little-endian integer that one load holds */
    CTF_DO_NOTHING,
    CTF_DO_NUMBER,
    CTF_DO_STRING,
    CTF_DO_SEQUENCE,
    CTF_DO_CHOOSE,
    CTF_DO_JUMP,
    CTF_DO_VARIABLE,
    CTF_DO_UNITS, /* text in UTF-16 or UTF-32 */
    CTF_DO_IF,    /* jumps unless an optional field is there */
    CTF_DO_GIVE_UP
};

/* Aligns, skips, and then acts on the field. */
struct ctf_step {
    uint64_t low_bits; /* the alignment less one */
    uint64_t skip;
    enum ctf_action action;
    bool is_last; /* the program ends right after this word */
    const struct ctf_field *field;
    uint32_t jump;         /* the number of the step to go on with */
    const uint16_t *jumps; /* for a variant: the same for each of its ranges */

    /* For a word, its bits as a mask; `time_mask` is 0 unless it is a timestamp. */
    uint64_t mask;
    uint64_t time_mask;
    bool is_id;
    uint32_t bits;
    uint32_t slot;
};

/* By the positions of the classes in the schema. */
struct ctf_programs {
    const struct ctf_step **headers; /* with the stream's event context; NULL if it has none */
    const struct ctf_step **bodies;
    bool big_endian; /* of every number that can share a byte */
};

/* Takes its memory from the schema. Leaves the programs NULL if the schema needs the reference
 * decoder throughout. Returns false without memory. */
bool ctf_compile(struct ctf_schema *schema, struct ctf_programs *programs);

struct ctf_event {
    const struct ctf_event_class *class;
    uint64_t at;
    uint64_t time; /* in cycles */
};

/* Steps over at most `most` events whose times do not fall, from `event->time` up to `latest`.
 * Returns how many, and leaves the last in `event`. */
uint64_t ctf_accept(const struct ctf_step *header, const struct ctf_step *const *bodies,
                    const struct ctf_stream_class *stream, struct ctf_cursor *cursor,
                    uint64_t latest, uint64_t most, struct ctf_event *event);

#endif
