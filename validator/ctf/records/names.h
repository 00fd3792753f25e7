/* What the classes of CTF events mean, by their names and those of their fields. */
#ifndef FXL_CTF_RECORDS_NAMES_H
#define FXL_CTF_RECORDS_NAMES_H

#include "ctf/producers.h"

/* A member of a scope that tells a fact. A list of these ends with one without a field. */
struct ctf_clue {
    const struct ctf_field *field;
    enum ctf_fact fact;
};

struct ctf_name {
    enum ctf_meaning meaning;
    const char *stem; /* what an entry and its exit share; else the name itself */
    bool is_of_cpu;
    const struct ctf_clue *in_payload;
};

/* Fills in `names` for each event class of the schema, by its index. False without memory. */
bool ctf_understand_names(const struct ctf_schema *schema, struct ctf_name *names,
                          struct fxl_arena *arena);

/* FACT_COUNT if the field of a context tells none. */
enum ctf_fact ctf_fact_in_context(const char *name);

#endif
