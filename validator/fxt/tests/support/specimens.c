#include "specimens.h"

#include <stdio.h>
#include <string.h>

enum {
    EVENT_FORMS = 11,
    ARGUMENT_FORMS = 11,
    TIME = 2000000
};

/* Values set the top bit of their field, so that a field read too narrow shows. */
#define WIDE UINT64_C(0x8877665544332211)

struct form {
    bool indexed;
    const char *byte_run;
};

static struct fxt_string string_in(struct form form, uint16_t index) {
    return form.indexed ? indexed_string(index) : inline_string(form.byte_run);
}

static struct fxt_thread thread_in(struct form form, uint8_t index) {
    return form.indexed ? indexed_thread(index) : inline_thread(index);
}

static struct fxt_bytes bytes_in(struct form form) {
    return (struct fxt_bytes){(const uint8_t *)form.byte_run, strlen(form.byte_run)};
}

static void add_argument(struct specimen *specimen, struct form form, uint8_t type) {
    struct fxt_argument argument = {.type = type, .name = string_in(form, 3)};
    if (type == 1) {
        argument.as.int_value = -2000000000;
    } else if (type == 2) {
        argument.as.uint_value = 4000000000;
    } else if (type == 5) {
        argument.as.double_value = -2.5;
    } else if (type == 6) {
        argument.as.string = string_in(form, 4);
    } else if (type == 9) {
        argument.as.bool_value = true;
    } else if (type == 10) {
        argument.as.blob = bytes_in(form);
    } else if (type != 0) {
        argument.as.uint_value = WIDE;
    }
    specimen->record.arguments = specimen->arguments;
    specimen->arguments[specimen->record.argument_count++] = argument;
}

static void make_event(struct specimen *specimen, struct form form, uint8_t type) {
    specimen->record = event_record(type, 1, TIME, type == 4 ? TIME + 500 : WIDE);
    specimen->record.thread = thread_in(form, 1);
    specimen->record.category = string_in(form, 1);
    specimen->record.name = string_in(form, 2);
}

static struct fxt_record untimed_record(enum fxt_kind kind, struct form form) {
    struct fxt_record r = {.kind = kind};
    if (kind == FXT_KIND_PROVIDER_INFO) {
        r.as.provider.id = 0x87654321;
        r.name = plain_string(form.byte_run);
    } else if (kind == FXT_KIND_PROVIDER_SECTION || kind == FXT_KIND_PROVIDER_EVENT) {
        r.as.provider.id = PROVIDER;
    } else if (kind == FXT_KIND_INITIALIZATION) {
        r.as.initialization.ticks_per_second = GIGAHERTZ;
    } else if (kind == FXT_KIND_STRING) {
        r.as.definition.index = form.indexed ? 0x7fff : 9;
        r.name = plain_string(form.byte_run);
    } else if (kind == FXT_KIND_THREAD) {
        r.as.definition.index = form.indexed ? 0xff : 9;
        r.thread = (struct fxt_thread){.pid = WIDE, .tid = WIDE + 1};
    } else if (kind == FXT_KIND_USERSPACE_OBJECT) {
        r.as.userspace_object.pointer = WIDE;
        r.thread = form.indexed ? indexed_thread(2) : (struct fxt_thread){.pid = 7000};
        r.name = string_in(form, 2);
    } else if (kind == FXT_KIND_KERNEL_OBJECT) {
        r.as.kernel_object.koid = WIDE;
        r.as.kernel_object.type = 4;
        r.name = string_in(form, 2);
    } else {
        r = blob_record(kind, form.byte_run, strlen(form.byte_run));
        r.name = string_in(form, 2);
        if (kind != FXT_KIND_BLOB) {
            r.category = string_in(form, 1);
        }
    }
    return r;
}

static struct fxt_record scheduling_record(enum fxt_kind kind, struct form form) {
    struct fxt_record r = {.kind = kind, .timestamp = TIME};
    if (kind == FXT_KIND_LEGACY_SWITCH) {
        r.thread = thread_in(form, 1);
        r.as.scheduling.cpu = 0x83;
        r.as.scheduling.incoming = thread_in(form, 2);
        r.as.scheduling.outgoing_priority = 0x91;
        r.as.scheduling.incoming_priority = 0xa3;
    } else {
        r.thread.tid = WIDE;
        r.as.scheduling.cpu = 0x8003;
    }
    if (kind == FXT_KIND_CONTEXT_SWITCH) {
        r.as.scheduling.incoming.tid = WIDE + 1;
    }
    r.as.scheduling.outgoing_state = kind == FXT_KIND_THREAD_WAKEUP ? 0 : 5;
    return r;
}

static struct fxt_record threaded_record(enum fxt_kind kind, struct form form) {
    static const uint64_t frames[] = {WIDE, 0x401000, 0x402468};
    struct fxt_record r = {.kind = kind};
    if (kind == FXT_KIND_LARGE_BLOB) {
        r = untimed_record(kind, form);
    } else if (kind == FXT_KIND_LOG) {
        r.name = plain_string(form.byte_run);
    } else if (kind == FXT_KIND_PROFILER_MODULE) {
        r.name = plain_string(form.byte_run);
        r.as.module.id = 0x9001;
        r.as.module.build_id = bytes_in(form);
    } else if (kind == FXT_KIND_PROFILER_MMAP) {
        r.as.mmap.module_id = MODULE;
        r.as.mmap.flags = 5;
        r.as.mmap.address = WIDE;
        r.as.mmap.length = 0x3000;
        r.as.mmap.module_address = 0x1000;
    } else {
        r.as.backtrace.frames = frames;
        r.as.backtrace.frame_count = COUNT_OF(frames);
    }
    r.timestamp = TIME;
    r.thread = thread_in(form, 1);
    if (!form.indexed && (kind == FXT_KIND_PROFILER_MODULE || kind == FXT_KIND_PROFILER_MMAP)) {
        r.thread.tid = 0;
    }
    return r;
}

static const struct {
    const char *name;
    struct fxt_record (*make)(enum fxt_kind kind, struct form form);
    enum fxt_kind kind;
    bool has_arguments;
} others[] = {
    {"provider info", untimed_record, FXT_KIND_PROVIDER_INFO, false},
    {"provider section", untimed_record, FXT_KIND_PROVIDER_SECTION, false},
    {"provider event", untimed_record, FXT_KIND_PROVIDER_EVENT, false},
    {"initialization", untimed_record, FXT_KIND_INITIALIZATION, false},
    {"string", untimed_record, FXT_KIND_STRING, false},
    {"thread", untimed_record, FXT_KIND_THREAD, false},
    {"blob", untimed_record, FXT_KIND_BLOB, false},
    {"userspace object", untimed_record, FXT_KIND_USERSPACE_OBJECT, true},
    {"kernel object", untimed_record, FXT_KIND_KERNEL_OBJECT, true},
    {"legacy switch", scheduling_record, FXT_KIND_LEGACY_SWITCH, false},
    {"context switch", scheduling_record, FXT_KIND_CONTEXT_SWITCH, true},
    {"wakeup", scheduling_record, FXT_KIND_THREAD_WAKEUP, true},
    {"log", threaded_record, FXT_KIND_LOG, false},
    {"module", threaded_record, FXT_KIND_PROFILER_MODULE, false},
    {"mmap", threaded_record, FXT_KIND_PROFILER_MMAP, false},
    {"backtrace", threaded_record, FXT_KIND_PROFILER_BACKTRACE, false},
    {"large blob", threaded_record, FXT_KIND_LARGE_BLOB, true},
    {"bare large blob", untimed_record, FXT_KIND_BARE_LARGE_BLOB, false},
};
_Static_assert(EVENT_FORMS + ARGUMENT_FORMS + COUNT_OF(others) == SPECIMEN_FORMS, "all are listed");

void make_specimen_from(struct specimen *specimen, size_t index, const char *byte_run) {
    struct form form = {index % 2 == 1, byte_run ? byte_run : "eleven long"};
    size_t number = index / 2;
    const char *what = "event type";
    memset(specimen, 0, sizeof *specimen);
    if (number < EVENT_FORMS) {
        make_event(specimen, form, (uint8_t)number);
        if (number == 1) {
            add_argument(specimen, form, 3);
        }
    } else if (number < EVENT_FORMS + ARGUMENT_FORMS) {
        number -= EVENT_FORMS;
        what = "argument type";
        make_event(specimen, form, 4);
        add_argument(specimen, form, (uint8_t)number);
    } else {
        number -= EVENT_FORMS + ARGUMENT_FORMS;
        what = others[number].name;
        specimen->record = others[number].make(others[number].kind, form);
        if (others[number].has_arguments) {
            add_argument(specimen, form, 6);
            add_argument(specimen, form, 4);
        }
    }
    (void)snprintf(specimen->name, sizeof specimen->name, "%s %s (%u)",
                   form.indexed ? "indexed" : "inline", what, (unsigned)number);
}

void make_specimen(struct specimen *specimen, size_t index) {
    make_specimen_from(specimen, index, NULL);
}

size_t specimen_strings(struct specimen *specimen, struct fxt_string *out[MAX_SPECIMEN_STRINGS]) {
    size_t count = 0;
    if (specimen->record.category.text) {
        out[count++] = &specimen->record.category;
    }
    if (specimen->record.name.text) {
        out[count++] = &specimen->record.name;
    }
    for (size_t i = 0; i < specimen->record.argument_count; i++) {
        out[count++] = &specimen->arguments[i].name;
        if (specimen->arguments[i].type == FXT_ARG_STRING) {
            out[count++] = &specimen->arguments[i].as.string;
        }
    }
    return count;
}

void replace_text(struct fxt_string *string, const char *text, size_t length) {
    bool plain = string->ref == 0;
    *string = inline_text(text, length);
    if (plain) {
        string->ref = 0;
    }
}

static uint8_t event_type(const struct specimen *specimen) {
    return specimen->record.kind == FXT_KIND_EVENT ? specimen->record.as.event.type : 0;
}

void put_lead_in(struct trace *trace, const struct specimen *specimen) {
    uint8_t type = event_type(specimen);
    if (type == FXT_EVENT_DURATION_END || type >= FXT_EVENT_FLOW_BEGIN) {
        put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, TIME, 0);
    }
    if (type == FXT_EVENT_ASYNC_INSTANT || type == FXT_EVENT_ASYNC_END) {
        put_event(trace, FXT_EVENT_ASYNC_BEGIN, 1, TIME, WIDE);
    }
    if (type > FXT_EVENT_FLOW_BEGIN) {
        put_event(trace, FXT_EVENT_FLOW_BEGIN, 1, TIME, WIDE);
    }
}

void put_lead_out(struct trace *trace, const struct specimen *specimen) {
    uint8_t type = event_type(specimen);
    if (type == FXT_EVENT_FLOW_BEGIN || type == FXT_EVENT_FLOW_STEP) {
        put_event(trace, FXT_EVENT_FLOW_END, 1, TIME, WIDE);
    }
    if (type == FXT_EVENT_ASYNC_BEGIN || type == FXT_EVENT_ASYNC_INSTANT) {
        put_event(trace, FXT_EVENT_ASYNC_END, 1, TIME, WIDE);
    }
    if (type == FXT_EVENT_DURATION_BEGIN || type >= FXT_EVENT_FLOW_BEGIN) {
        put_event(trace, FXT_EVENT_DURATION_END, 1, TIME, 0);
    }
    if (specimen->record.kind == FXT_KIND_PROVIDER_INFO) {
        put_section(trace, PROVIDER);
    }
}

uint64_t stage_specimen(struct trace *trace, const struct specimen *specimen) {
    label_trace(trace, "%s", specimen->name);
    restart_trace(trace);
    put_filler(trace, 3);
    put_lead_in(trace, specimen);
    uint64_t offset = put_record(trace, &specimen->record);
    struct trace after_specimen = *trace;
    put_lead_out(trace, specimen);
    put_filler(trace, 12);
    memcpy(trace->lengths, after_specimen.lengths, sizeof trace->lengths);
    trace->length_count = after_specimen.length_count;
    return offset;
}

void for_each_clean_specimen(struct trace *trace, const char *byte_run,
                             void (*check)(struct trace *trace, struct specimen *specimen)) {
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen_from(&specimen, i, byte_run);
        if (specimen.record.kind != FXT_KIND_PROVIDER_EVENT) {
            check(trace, &specimen);
        }
    }
}
