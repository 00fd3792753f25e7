/* Makes FXT records for the reader of another format. */
#ifndef FXL_RECORDS_CONVERSION_H
#define FXL_RECORDS_CONVERSION_H

#include <string.h>

#include "records/reading.h"

struct conversion {
    struct fxl_reading *reading;
    struct flattener *flat;
};

/* Calls `convert` with a new flattener, and returns its result. */
bool conversion_run(struct fxl_reading *reading, bool (*convert)(struct conversion *conversion));

/* These four give records to the reading's callback, and return false if that did. */
bool conversion_provider(struct conversion *conversion, const char *name); /* of nanoseconds */

/* The record's arguments are the values flattened since the last one. Its name and category may be
 * any bytes. */
bool conversion_write(struct conversion *conversion, struct fxt_record record);

bool conversion_name_process(struct conversion *conversion, uint64_t pid, struct fxt_string name);
bool conversion_name_thread(struct conversion *conversion, struct fxt_thread thread,
                            struct fxt_string name);

static inline struct fxt_string conversion_string(const char *text) {
    return (struct fxt_string){.text = text, .length = strlen(text)};
}

#endif
