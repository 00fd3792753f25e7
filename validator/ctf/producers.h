/* What is known of the tracers that write CTF: their faults, and what their events and fields mean.
 */
#ifndef FXL_CTF_PRODUCERS_H
#define FXL_CTF_PRODUCERS_H

#include "ctf/schema.h"

/* Known faults. */
struct ctf_quirks {
    bool end_is_zero;
    bool events_after_end;
    bool events_before_begin;
    bool lacks_signature;
};

enum ctf_meaning {
    MEANS_NOTHING,
    MEANS_ENTRY,
    MEANS_EXIT,
    MEANS_SWITCH,
    MEANS_SWITCH_IN,
    MEANS_WAKEUP,
    MEANS_WAKING, /* a wakeup, unless the trace has events for those too */
    MEANS_THREAD  /* it only tells of one */
};

enum ctf_fact {
    /* Of the thread that the event happens on. */
    FACT_PID,
    FACT_TID,
    FACT_NAME,
    /* The thread that it is about, and the one that a switch leaves. */
    FACT_ITS_PID,
    FACT_ITS_TID,
    FACT_ITS_NAME,
    FACT_ITS_PRIORITY,
    FACT_ITS_CPU,
    FACT_OLD_TID,
    FACT_OLD_NAME,
    FACT_OLD_PRIORITY,
    FACT_OLD_STATE,
    /* What tells the slices of one class apart. */
    FACT_ADDRESS,
    FACT_NUMBER,
    FACT_COUNT
};

/* A list of these ends with one without a name. A name may be there twice. */
struct ctf_known_field {
    const char *name;
    enum ctf_fact fact;
};

struct ctf_convention {
    /* The name of the event, or for a pair the stem. "*" stands for any start. */
    const char *name;
    enum ctf_meaning meaning;             /* MEANS_ENTRY stands for both events of a pair */
    const struct ctf_known_field *fields; /* of the payload; may be NULL */
    const char *stem;                     /* of an exit whose name does not give it */
    bool is_of_cpu;                       /* the thread can change within its slice */
};

struct ctf_producer {
    const char *tracer;     /* as the environment names it; NULL if it does not */
    bool shares_ids;        /* with the other such traces of its host */
    bool lists_all_threads; /* no other field of a payload gives the event's own thread */
    const struct ctf_known_field *in_contexts;
    const struct ctf_known_field *in_payloads;
    const struct ctf_convention *conventions;     /* up to one without a name */
    struct ctf_quirks (*quirks)(int64_t version); /* may be NULL; 2.9.13 is 2009013 */
};

enum {
    CTF_PRODUCERS = 6
};

/* Tracers copy each other's names, and some do not give their own. So the fields and conventions of
 * all rows hold for every trace. */
extern const struct ctf_producer ctf_producers[CTF_PRODUCERS];

/* The last row is for a tracer that is not named, or not known. */
const struct ctf_producer *ctf_producer_of(const struct ctf_schema *schema);

struct ctf_quirks ctf_quirks_of(const struct ctf_schema *schema);

/* Fields that may give the thread, and the time, of an event that has neither elsewhere. */
extern const struct ctf_known_field ctf_threads_in_payloads[];
#define CTF_TIME_IN_PAYLOADS "timestamp"

#endif
