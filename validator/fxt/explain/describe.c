#include "fxt/explain/describe.h"

#include <inttypes.h>

const char *fxl_event_type_name(unsigned type) {
    static const char *const names[] = {
        "instant",       "counter",   "duration begin", "duration end", "complete", "async begin",
        "async instant", "async end", "flow begin",     "flow step",    "flow end",
    };
    return type <= FXT_EVENT_FLOW_END ? names[type] : "unassigned";
}

const char *fxl_argument_type_name(unsigned type) {
    static const char *const names[] = {"null",   "int32",   "uint32", "int64", "uint64", "double",
                                        "string", "pointer", "koid",   "bool",  "blob"};
    return type <= FXT_ARG_BLOB ? names[type] : "unassigned";
}

static void add_kind(struct fxl_text *text, uint64_t header) {
    static const char *const names[LAYOUT_COUNT] = {
        [LAYOUT_MAGIC] = "magic record",
        [LAYOUT_PROVIDER_INFO] = "provider info record",
        [LAYOUT_PROVIDER_SECTION] = "provider section record",
        [LAYOUT_PROVIDER_EVENT] = "provider event record",
        [LAYOUT_PADDING] = "padding record",
        [LAYOUT_INITIALIZATION] = "initialization record",
        [LAYOUT_STRING] = "string record",
        [LAYOUT_THREAD] = "thread record",
        [LAYOUT_BLOB] = "blob",
        [LAYOUT_USERSPACE_OBJECT] = "userspace object",
        [LAYOUT_KERNEL_OBJECT] = "kernel object",
        [LAYOUT_LEGACY_SWITCH] = "legacy context switch",
        [LAYOUT_CONTEXT_SWITCH] = "context switch",
        [LAYOUT_THREAD_WAKEUP] = "thread wakeup",
        [LAYOUT_LOG] = "log record",
        [LAYOUT_MODULE] = "profiler module",
        [LAYOUT_MMAP] = "profiler mmap",
        [LAYOUT_BACKTRACE] = "profiler backtrace",
        [LAYOUT_LARGE_BLOB] = "large blob",
        [LAYOUT_ANY_RECORD] = "record of unassigned type",
        [LAYOUT_ANY_METADATA] = "metadata record of unassigned type",
        [LAYOUT_ANY_TRACE_INFO] = "trace info record of unassigned type",
        [LAYOUT_ANY_SCHEDULING] = "scheduling record of unassigned type",
        [LAYOUT_ANY_PROFILER] = "profiler record of unassigned type",
        [LAYOUT_ANY_LARGE] = "large record of unassigned type",
    };
    enum fxl_layout_id layout = fxl_record_layout(header);
    if (layout == LAYOUT_EVENT) {
        fxl_text_add(text, "%s event",
                     fxl_event_type_name((unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE)));
    } else {
        fxl_text_add(text, "%s", names[layout]);
    }
}

static void add_size(struct fxl_text *text, uint64_t header) {
    fxl_text_add(text, ", ");
    fxl_text_count(text, fxl_record_words(header), "word");
}

void fxl_describe_header(struct fxl_text *text, uint64_t header) {
    add_kind(text, header);
    add_size(text, header);
}

static void add_string(struct fxl_text *text, const char *lead, const struct fxt_string *string) {
    if (string->undefined) {
        fxl_text_add(text, "%s<string %u>", lead, string->ref);
    } else if (string->length) {
        fxl_text_add(text, "%s", lead);
        fxl_text_quote(text, string->text, string->length);
    }
}

static void add_thread(struct fxl_text *text, const struct fxt_record *record) {
    const struct fxt_thread *thread = &record->thread;
    if (thread->undefined) {
        fxl_text_add(text, " on <thread %u>", thread->ref);
    } else if (record->kind == FXT_KIND_USERSPACE_OBJECT) {
        fxl_text_add(text, " in process %" PRIu64, thread->pid);
    } else {
        fxl_text_add(text, " on thread %" PRIu64 "/%" PRIu64, thread->pid, thread->tid);
    }
}

void fxl_describe_record(struct fxl_text *text, const struct fxl_decoded *decoded) {
    const struct fxt_record *record = &decoded->record;
    add_kind(text, decoded->frame.header);
    add_string(text, " ", &record->name);
    add_string(text, " in ", &record->category);
    if (record->kind >= FXT_KIND_PROVIDER_INFO && record->kind <= FXT_KIND_PROVIDER_EVENT) {
        fxl_text_add(text, " for provider %" PRIu32, record->as.provider.id);
    } else if (record->kind == FXT_KIND_STRING || record->kind == FXT_KIND_THREAD) {
        fxl_text_add(text, " for index %u", record->as.definition.index);
    } else if (fxl_has_time_and_thread(decoded)) {
        if (decoded->thread_count) {
            add_thread(text, record);
        }
        if (decoded->timed) {
            fxl_text_add(text, " at %" PRIu64 " ticks", record->timestamp);
        }
    }
    add_size(text, decoded->frame.header);
}

void fxl_describe_argument(struct fxl_text *text, const struct fxl_decoded *decoded, int position) {
    const struct fxt_string *name = &decoded->arguments[position].name;
    fxl_text_add(text, "argument %d", position + 1);
    if (name->length) {
        add_string(text, " (", name);
        fxl_text_add(text, ")");
    }
}

void fxl_describe_place(struct fxl_text *text, const struct fxl_decoded *decoded,
                        const struct fxl_place *place) {
    fxl_text_add(text, "the %s", place->what);
    if (place->argument != FXL_IN_RECORD) {
        fxl_text_add(text, " of ");
        fxl_describe_argument(text, decoded, place->argument);
    }
}
