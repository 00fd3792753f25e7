/* What the parts of the conversion to Chrome's trace-event JSON share. */
#ifndef TOOLS_FXTTOOL_CONVERT_CHROME_H
#define TOOLS_FXTTOOL_CONVERT_CHROME_H

#include "core/map.h"
#include "fxt/timeline/tracks.h"
#include "fxttool/command.h"
#include "json/output.h"

/* What the form cannot hold, or holds only when it is changed. */
enum chrome_loss {
    LOSS_SCHEDULING,
    LOSS_PROFILER,
    LOSS_BLOB,
    LOSS_OBJECT,
    LOSS_THREAD_NAME,
    LOSS_PROVIDER_EVENT,
    LOSS_UNASSIGNED,
    LOSS_TIME,
    LOSS_FAULTY,
    LOSS_COUNTER_ARGUMENT,
    LOSS_ARGUMENT,
    LOSS_NOT_FINITE,
    LOSS_NOT_UTF8,
    LOSS_WIDE_ID,
    LOSS_END_NAME,
    LOSS_FLOW_NAME,
    LOSS_COUNT
};

enum {
    REPLACEMENT_BYTES = 3 /* of U+FFFD */
};

struct chrome {
    struct job *job;
    bool has_events;
    uint64_t losses[LOSS_COUNT];
    struct fxl_budget budget;
    struct fxl_tracks threads; /* with a digest of each open begin's names as its offset */
    struct fxl_map flows;      /* the open ones, by id */
    struct fxl_map wide_ids;
    struct text_output out;
    char mended[REPLACEMENT_BYTES * FXT_INLINE_STRING]; /* for a text that is not UTF-8 */
};

static inline void chrome_put(struct chrome *chrome, const char *json) {
    fxt_text_puts(&chrome->out, json);
}

/* chrome_values.c */

void chrome_string(struct chrome *chrome, const struct fxt_string *string);
void chrome_time(struct chrome *chrome, uint64_t ns);
void chrome_hex(struct chrome *chrome, uint64_t number);
void chrome_base64(struct chrome *chrome, struct fxt_bytes bytes);
void chrome_arguments(struct chrome *chrome, const struct fxt_record *record);

/* chrome_events.c. False means that memory ran out. */

/* For an event, a log or a large blob. */
bool chrome_timed_record(struct chrome *chrome, const struct fxt_record *record);
bool chrome_kernel_object(struct chrome *chrome, const struct fxt_record *record);

void chrome_start_events(struct chrome *chrome);
void chrome_end_events(struct chrome *chrome);

#endif
