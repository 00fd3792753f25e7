/* One pass over a trace of any format, which gives it as FXT records. */
#ifndef FXL_RECORDS_READING_H
#define FXL_RECORDS_READING_H

#include "core/compiler.h"
#include "input/parse.h"
#include "records/flatten.h"

/* For a folder without a trace. A stream that has no packets has no magic to tell it by. */
#define FXL_METADATA_HINT \
    "if it holds a CTF stream, such as Zephyr's, copy the file \"metadata\" beside that"

/* The caller fills in the first group of members, and leaves zeros in the rest. */
struct fxl_reading {
    const char *path;
    struct fxl_input *input; /* at its start; not used for a folder */
    uint64_t max_per_rule;   /* of the errors that are listed; 0: no cap */
    /* Strings and threads are resolved. A record made from another format has no offset, size or
     * bytes in its `source`. */
    fxtlint_record_fn *on_record;
    fxtlint_bytes_fn *on_rest; /* as in fxtlint_parser_on_record; may be NULL */
    fxtlint_finding_fn *on_error;
    /* One line for the user: why the reading failed, or what it had to change or leave out. */
    void (*on_message)(void *context, const char *message);
    fxl_progress_fn *on_progress;
    void *context;

    uint64_t count; /* of what the format's reader has as `counted` */
    uint64_t errors;
    bool reports_drops; /* an FXT provider's buffer was full */
    bool past_limit;    /* the input was not read to its end, but the records so far are sound */
    struct flat_losses losses;
};

/* These three send messages. The second is "2 NOUNs FATE", and nothing for a count of 0. */
FXL_PRINTF(2) void fxl_reading_say(const struct fxl_reading *reading, const char *format, ...);
void fxl_reading_tell(const struct fxl_reading *reading, uint64_t count, const char *noun,
                      const char *fate);
void fxl_reading_tell_losses(const struct fxl_reading *reading);

/* A fxtlint_finding_fn that hands on the errors; `reading` is a struct fxl_reading. */
bool fxl_reading_finding(void *reading, const struct fxtlint_finding *finding);

#endif
