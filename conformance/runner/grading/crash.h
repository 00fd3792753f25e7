/* Reads the report of a crash that a sanitizer or a language's runtime left on standard error. */
#ifndef CONFORM_CRASH_H
#define CONFORM_CRASH_H

#include "runner/grading/symptom.h"

struct crash {
    const char *reporter; /* such as "a panic"; NULL if there is no report */
    struct symptom symptom;
};

/* Of several reports, takes the gravest: a leak counts only where there is no other. */
struct crash read_crash(struct pool *pool, struct fxt_bytes errors);

#endif
