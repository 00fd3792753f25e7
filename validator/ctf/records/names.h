/* What the names of CTF events mean, by the conventions of LTTng, barectf and Zephyr. */
#ifndef FXL_CTF_RECORDS_NAMES_H
#define FXL_CTF_RECORDS_NAMES_H

#include "core/arena.h"

enum ctf_meaning {
    MEANS_NOTHING,
    MEANS_ENTRY,
    MEANS_EXIT,
    /* The payloads of the rest tell of threads. */
    MEANS_SWITCH,
    MEANS_SWITCH_IN,
    MEANS_WAKEUP,
    MEANS_THREAD
};

struct ctf_name {
    enum ctf_meaning meaning;
    const char *stem; /* what an entry and its exit share; else the name itself */
};

/* The stem is NULL without memory. */
struct ctf_name ctf_understand_name(const char *name, struct fxl_arena *arena);

#endif
