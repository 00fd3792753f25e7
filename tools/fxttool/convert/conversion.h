/* What the converters of all formats share: the FXT writer, and the flattener of values. */
#ifndef TOOLS_FXTTOOL_CONVERT_CONVERSION_H
#define TOOLS_FXTTOOL_CONVERT_CONVERSION_H

#include <fxtwriter/writer.h>

#include "fxttool/command.h"
#include "fxttool/convert/flatten.h"

enum {
    CONVERSION_LISTED_PER_RULE = 5
};

struct conversion {
    struct job *job;
    struct fxtwriter *writer;
    struct flattener *flat;
    /* The converter counts these two. */
    uint64_t converted;
    uint64_t errors;
    bool past_limit; /* the input was not read to its end, but what precedes is worth keeping */
};

struct converter {
    const char *unit; /* what `converted` counts, such as "call" */
    /* Looks at the path, or peeks at the input. */
    bool (*recognises)(struct job *job);
    /* False if the job could not be done, and it has said why. A damaged input is no such case. */
    bool (*convert)(struct conversion *conversion);
};

extern const struct converter apitrace_converter;
extern const struct converter ctf_converter;

/* Says "2 NOUNs FATE", unless the count is 0. */
void conversion_tell(struct job *job, uint64_t count, const char *noun, const char *fate);

/* Each returns false if the conversion must stop, and has said why. */
bool conversion_provider(struct conversion *conversion, const char *name); /* of nanoseconds */

/* Writes the record with the values flattened since the last one as its arguments. Its name and
 * category may be any bytes. */
bool conversion_write(struct conversion *conversion, struct fxt_record record);

bool conversion_name_process(struct conversion *conversion, uint64_t pid, struct fxt_string name);
bool conversion_name_thread(struct conversion *conversion, struct fxt_thread thread,
                            struct fxt_string name);

/* Says why the writer refused, unless the status is OK. */
bool conversion_succeeded(struct conversion *conversion, enum fxtwriter_status status);

#endif
