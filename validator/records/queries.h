/* Questions about a record. */
#ifndef FXL_RECORDS_QUERIES_H
#define FXL_RECORDS_QUERIES_H

#include "core/bytes.h"
#include "fxtlint/record.h"

static inline bool fxl_is_scheduling(const struct fxt_record *record) {
    return record->kind == FXT_KIND_LEGACY_SWITCH || record->kind == FXT_KIND_CONTEXT_SWITCH ||
           record->kind == FXT_KIND_THREAD_WAKEUP;
}

/* The first of this name and type, or NULL. */
static inline const struct fxt_argument *
fxl_find_argument(const struct fxt_record *record, const char *name, enum fxt_argument_type type) {
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        if (argument->type == type &&
            fxl_text_is(argument->name.text, argument->name.length, name)) {
            return argument;
        }
    }
    return NULL;
}

#endif
