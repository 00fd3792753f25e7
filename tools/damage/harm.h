/* The ways in which a trace gets damaged, and how much each may cost. */
#ifndef TOOLS_DAMAGE_HARM_H
#define TOOLS_DAMAGE_HARM_H

#include "damage/damaged.h"

enum harm {
    HARM_ZEROED,
    HARM_NOISE,
    HARM_NUMBERS,
    HARM_PROGRAM,
    HARM_REMOVED,
    HARM_REPEATED,
    HARM_SWAPPED,
    HARM_BYTES_LOST,
    HARM_BYTES_ADDED,
    HARM_TEXT,
    HARM_BIT,
    HARM_SIZE_BIT,
    HARM_NO_START,
    HARM_APPENDED,
    HARM_SURROUNDED,
    BLOW_HARMS, /* those above are one blow each; trial.c makes the others */
    HARM_GZIP = BLOW_HARMS,
    HARM_ZSTD,
    HARM_SEVERAL,
    HARMS
};

enum {
    MOST_LOST = 8,
    MOST_LOST_TO_A_BIT = 16,
    MOST_INVENTED = 2,
    MOST_HIDDEN = 15
};

struct harm_facts {
    const char *name;
    const char *description;
};

extern const struct harm_facts harms[HARMS];

struct limits {
    size_t lost;
    size_t invented;
};

struct blow {
    enum harm harm;
    size_t at;     /* any number: it is brought within the input, and so is the length */
    size_t length; /* of the block, or of what is lost or added */
    uint64_t seed; /* for foreign bytes, and whatever else is left to choose */
};

/* A place and a length that are usual for this harm, in an input of `size` bytes. */
struct blow draw_blow(enum harm harm, size_t size, uint64_t *seed);

/* Harms the input, and adds what that may cost to `limits`. `other` is the trace to append. */
void strike(struct damaged *damaged, struct blow blow, const struct source *other,
            struct limits *limits);

#endif
