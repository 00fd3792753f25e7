/* Checks an apitrace stream, and hands over its calls. The findings do not depend on the pieces in
 * which the bytes come. */
#ifndef FXL_APITRACE_READER_H
#define FXL_APITRACE_READER_H

#include <fxtlint/parser.h>

#include "apitrace/call.h"
#include "apitrace/rules.h"
#include "input/input.h"

enum {
    APITRACE_NEWEST_VERSION = 6,

    /* Past one of these, the reader stops with FXTLINT_LIMIT. */
    APITRACE_MOST_LEVELS = 64,
    APITRACE_MOST_ENTRIES = 65536, /* of a signature */
    APITRACE_MOST_FLAGS = 1024,    /* of a bitmask, since each value is held against all */
    APITRACE_MOST_PROPERTIES = 256,

    /* What is past one of these is checked, but not kept. Each is more than an FXT record holds. */
    APITRACE_KEPT_TEXT_BYTES = 32 << 10,
    APITRACE_KEPT_PART_VALUES = 8192,
    APITRACE_KEPT_PART_BYTES = 1 << 20
};

struct apitrace_property {
    struct apitrace_text name;
    struct apitrace_text value;
};

struct apitrace_header {
    uint64_t version;
    struct apitrace_property properties[APITRACE_MOST_PROPERTIES];
    size_t property_count;
};

/* Only `read` is required. The other callbacks return false to stop the reader. */
struct apitrace_setup {
    /* As fxl_input_read. With any status past END, it sets `problem`. */
    enum fxl_input_status (*read)(void *context, const uint8_t **bytes, size_t *length,
                                  const char **problem);
    fxtlint_finding_fn *on_finding;
    /* It comes again if a second trace follows, after the open calls of the first. */
    bool (*on_header)(void *context, const struct apitrace_header *header);
    /* After a whole enter event; the parts are not yet sorted. It needs `on_call`. */
    bool (*on_enter)(void *context, const struct apitrace_call *call);
    /* After a whole leave event, and at the end for each open call. Without it, no value is kept.
     */
    bool (*on_call)(void *context, const struct apitrace_call *call);
    void *context;
    bool bare;             /* the stream is in no container */
    uint64_t max_per_rule; /* 0 is no cap */
    uint64_t memory;       /* 0 is the default */
};

struct apitrace_result {
    enum fxtlint_status status; /* OK, LIMIT, NO_MEMORY, or STOPPED by a callback or the input */
    char failure[512];          /* empty after OK, and after a callback stopped the reader */
    uint64_t calls;             /* open ones too, but not one whose leave event is damaged */
    uint64_t counts[APITRACE_RULE_COUNT];
};

/* Peeks. */
bool fxl_apitrace_recognises(struct fxl_input *input);

void fxl_apitrace_read(const struct apitrace_setup *setup, struct apitrace_result *result);

#endif
