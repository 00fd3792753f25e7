/* One valid record of every kind, event type and argument type, inline and indexed. They follow
 * the prologue, and none has a finding but the provider event, which says that a buffer filled. */
#ifndef TESTS_SPECIMENS_H
#define TESTS_SPECIMENS_H

#include "format/kinds.h"
#include "records.h"

enum {
    /* 11 event types, 11 argument types, and the kinds but unknown, magic, padding and event. */
    SPECIMEN_FORMS = 11 + 11 + FXL_KIND_COUNT - 4,
    SPECIMEN_COUNT = 2 * SPECIMEN_FORMS, /* the even ones are inline */
    MAX_SPECIMEN_STRINGS = 32
};

/* Its record points into it, so it is not to be copied. */
struct specimen {
    char name[48];
    struct fxt_record record;
    struct fxt_argument arguments[15];
};

void make_specimen(struct specimen *specimen, size_t index);

/* Likewise, with these bytes in every byte run: text and binary alike. */
void make_specimen_from(struct specimen *specimen, size_t index, const char *byte_run);

/* The strings that the record stores or refers to. Returns how many. */
size_t specimen_strings(struct specimen *specimen, struct fxt_string *out[MAX_SPECIMEN_STRINGS]);

/* Changes the text of an inline or plain string. */
void replace_text(struct fxt_string *string, const char *text, size_t length);

/* The events that must come before and after the specimen to balance the timeline. */
void put_lead_in(struct trace *trace, const struct specimen *specimen);
void put_lead_out(struct trace *trace, const struct specimen *specimen);

/* Restarts the trace, and puts the specimen, balanced, between filler. Returns its offset. */
uint64_t stage_specimen(struct trace *trace, const struct specimen *specimen);

/* Calls `check` with each specimen that has no finding. */
void for_each_clean_specimen(struct trace *trace, const char *byte_run,
                             void (*check)(struct trace *trace, struct specimen *specimen));

#endif
