/* The fields of a CTF event: as facts about threads, and as arguments. */
#ifndef TOOLS_FXTTOOL_CONVERT_CTF_VALUES_H
#define TOOLS_FXTTOOL_CONVERT_CTF_VALUES_H

#include "ctf/stream.h"
#include "fxttool/convert/flatten.h"

enum ctf_fact {
    /* From the contexts. */
    FACT_PID,
    FACT_TID,
    FACT_NAME,
    /* From the payload: the thread that it is about, and the one that a switch leaves. */
    FACT_ITS_PID,
    FACT_ITS_TID,
    FACT_ITS_NAME,
    FACT_ITS_PRIORITY,
    FACT_ITS_CPU,
    FACT_OLD_TID,
    FACT_OLD_NAME,
    FACT_OLD_PRIORITY,
    FACT_OLD_STATE,
    FACT_COUNT
};

enum {
    CTF_THREAD_NAME_BYTES = 64
};

struct ctf_facts {
    const struct ctf_field *fields[FACT_COUNT]; /* NULL where the event does not tell */
    uint64_t numbers[FACT_COUNT];
    char texts[FACT_COUNT][CTF_THREAD_NAME_BYTES];
};

void ctf_gather_facts(struct ctf_stream *stream, bool from_payload, struct ctf_facts *facts);

/* Flattens the CPU, the payload and then the other scopes, but for the fields of `carried`, which
 * holds a pid, a tid and a name that the record's thread carries, or NULL for each. */
void ctf_flatten_event(struct ctf_stream *stream, const struct ctf_field *const *carried,
                       struct flattener *flat);

#endif
