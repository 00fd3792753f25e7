/* Facts about the types of events, arguments and kernel objects. */
#ifndef FXL_FORMAT_TYPES_H
#define FXL_FORMAT_TYPES_H

#include <fxtlint/record.h>

static inline const char *fxl_event_type_name(unsigned type) {
    static const char *const names[] = {
        "instant",       "counter",   "duration begin", "duration end", "complete", "async begin",
        "async instant", "async end", "flow begin",     "flow step",    "flow end",
    };
    return type <= FXT_EVENT_FLOW_END ? names[type] : "unassigned";
}

static inline const char *fxl_argument_type_name(unsigned type) {
    static const char *const names[] = {"null",   "int32",   "uint32", "int64", "uint64", "double",
                                        "string", "pointer", "koid",   "bool",  "blob"};
    return type <= FXT_ARG_BLOB ? names[type] : "unassigned";
}

/* Whether an argument of this type can be a counter's value. */
static inline bool fxl_is_numeric(uint64_t argument_type) {
    return argument_type >= FXT_ARG_INT32 && argument_type <= FXT_ARG_DOUBLE;
}

static inline bool fxl_has_numeric_argument(const struct fxt_record *record) {
    for (size_t i = 0; i < record->argument_count; i++) {
        if (fxl_is_numeric(record->arguments[i].type)) {
            return true;
        }
    }
    return false;
}

/* Whether an argument's value takes one word after its name. */
static inline bool fxl_is_wide(uint64_t argument_type) {
    return argument_type >= FXT_ARG_INT64 && argument_type <= FXT_ARG_KOID &&
           argument_type != FXT_ARG_STRING;
}

/* Zircon's types of kernel object. */
static inline bool fxl_object_type_is_assigned(unsigned type) {
    return type <= 36 && type != 7 && type != 8 && type != 10 && type != 13;
}

#endif
