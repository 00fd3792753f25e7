#include "encode.h"

static uint64_t field(uint64_t value, unsigned low, unsigned high) {
    return value << low & BITS(low, high);
}

static void put_header(struct trace *trace, uint64_t value, uint64_t reserved) {
    put_word(trace, ROLE_RECORD, value, reserved);
}

/* A byte run whose length is stated in the word at `stated`, from bit `low` up. */
static void put_measured(struct trace *trace, enum role role, struct fxt_bytes bytes,
                         uint64_t stated, unsigned low) {
    trace->lengths[trace->length_count++] = (struct length_field){stated, low, role};
    put_byte_run(trace, role, bytes.data, bytes.length);
}

static void put_text(struct trace *trace, struct fxt_string text, uint64_t stated, unsigned low) {
    struct fxt_bytes bytes = {(const uint8_t *)text.text, text.length};
    put_measured(trace, ROLE_TEXT, bytes, stated, low);
}

static void put_if_inline(struct trace *trace, struct fxt_string text, uint64_t stated,
                          unsigned low) {
    if (text.ref & 0x8000) {
        put_text(trace, text, stated, low);
    }
}

static void put_inline_thread(struct trace *trace, struct fxt_thread thread) {
    if (thread.ref == 0) {
        put_number(trace, thread.pid);
        put_number(trace, thread.tid);
    }
}

static void put_time_and_thread(struct trace *trace, const struct fxt_record *record) {
    put_number(trace, record->timestamp);
    put_inline_thread(trace, record->thread);
}

static uint64_t put_argument_header(struct trace *trace, const struct fxt_argument *argument) {
    uint64_t value = 0;
    uint64_t reserved = 0;
    if (argument->type == 1 || argument->type == 2 || argument->type > 10) {
        value = argument->as.uint_value;
    } else if (argument->type == 6) {
        value = argument->as.string.ref;
        reserved = BITS(48, 63);
    } else if (argument->type == 9) {
        value = argument->as.bool_value;
        reserved = BITS(33, 63);
    } else if (argument->type == 10) {
        value = argument->as.blob.length;
    } else {
        reserved = BITS(32, 63);
    }
    uint64_t header = argument->type | field(argument->name.ref, 16, 31) | field(value, 32, 63);
    return put_word(trace, ROLE_ARGUMENT, header, reserved);
}

static void put_arguments(struct trace *trace, const struct fxt_record *record) {
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        uint8_t type = argument->type;
        uint64_t start = put_argument_header(trace, argument);
        put_if_inline(trace, argument->name, start, 16);
        if (type == 6) {
            put_if_inline(trace, argument->as.string, start, 32);
        } else if (type == 10) {
            put_measured(trace, ROLE_BINARY, argument->as.blob, start, 32);
        } else if (type >= 3 && type <= 8) {
            put_number(trace, argument->as.uint_value);
        }
        put_byte_run(trace, ROLE_BINARY, argument->extra.data, argument->extra.length);
        set_size(trace, start, (trace_end(trace) - start) / 8);
    }
}

static void put_provider_record(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    uint64_t id = field(r->as.provider.id, 20, 51);
    if (r->kind == FXT_KIND_PROVIDER_INFO) {
        put_header(trace, field(1, 16, 19) | id | field(r->name.length, 52, 59), BITS(60, 63));
        put_text(trace, r->name, start, 52);
    } else if (r->kind == FXT_KIND_PROVIDER_SECTION) {
        put_header(trace, field(2, 16, 19) | id, BITS(52, 63));
    } else {
        put_header(trace, field(3, 16, 19) | id | field(r->as.provider.event, 52, 55),
                   BITS(56, 63));
    }
}

static void put_definition(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    if (r->kind == FXT_KIND_STRING) {
        put_header(trace, 2 | field(r->as.definition.index, 16, 30) | field(r->name.length, 32, 46),
                   BIT(31) | BITS(47, 63));
        put_text(trace, r->name, start, 32);
    } else {
        put_header(trace, 3 | field(r->as.definition.index, 16, 23), BITS(24, 63));
        put_number(trace, r->thread.pid);
        put_number(trace, r->thread.tid);
    }
}

static void put_event_record(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    uint8_t type = r->as.event.type;
    put_header(trace,
               4 | field(type, 16, 19) | field(r->argument_count, 20, 23) |
                   field(r->thread.ref, 24, 31) | field(r->category.ref, 32, 47) |
                   field(r->name.ref, 48, 63),
               0);
    put_time_and_thread(trace, r);
    put_if_inline(trace, r->category, start, 32);
    put_if_inline(trace, r->name, start, 48);
    put_arguments(trace, r);
    if (type == 4) {
        put_number(trace, r->as.event.end);
    } else if (type == 1 || (type >= 5 && type <= 10)) {
        put_number(trace, r->as.event.id);
    }
}

static void put_blob(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    put_header(trace,
               5 | field(r->name.ref, 16, 31) | field(r->as.blob.length, 32, 46) |
                   field(r->as.blob.type, 48, 55),
               BIT(47) | BITS(56, 63));
    put_if_inline(trace, r->name, start, 16);
    put_measured(trace, ROLE_BINARY, r->as.blob.payload, start, 32);
}

static void put_object(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    uint64_t common = field(r->name.ref, 24, 39) | field(r->argument_count, 40, 43);
    if (r->kind == FXT_KIND_KERNEL_OBJECT) {
        put_header(trace, 7 | field(r->as.kernel_object.type, 16, 23) | common, BITS(44, 63));
        put_number(trace, r->as.kernel_object.koid);
    } else {
        put_header(trace, 6 | field(r->thread.ref, 16, 23) | common, BITS(44, 63));
        put_number(trace, r->as.userspace_object.pointer);
        if (r->as.userspace_object.inline_tid) {
            put_inline_thread(trace, r->thread);
        } else if (r->thread.ref == 0) {
            put_number(trace, r->thread.pid);
        }
    }
    put_if_inline(trace, r->name, start, 24);
    put_arguments(trace, r);
}

static void put_legacy_switch(struct trace *trace, const struct fxt_record *r) {
    put_header(trace,
               8 | field(r->as.scheduling.cpu, 16, 23) |
                   field(r->as.scheduling.outgoing_state, 24, 27) | field(r->thread.ref, 28, 35) |
                   field(r->as.scheduling.incoming.ref, 36, 43) |
                   field(r->as.scheduling.outgoing_priority, 44, 51) |
                   field(r->as.scheduling.incoming_priority, 52, 59),
               0);
    put_time_and_thread(trace, r);
    put_inline_thread(trace, r->as.scheduling.incoming);
}

static void put_switch_or_wakeup(struct trace *trace, const struct fxt_record *r) {
    uint64_t common = 8 | field(r->argument_count, 16, 19) | field(r->as.scheduling.cpu, 20, 35);
    if (r->kind == FXT_KIND_CONTEXT_SWITCH) {
        put_header(trace,
                   common | field(r->as.scheduling.outgoing_state, 36, 39) | field(1, 60, 63),
                   BITS(40, 59));
    } else {
        put_header(trace, common | field(2, 60, 63), BITS(36, 59));
    }
    put_number(trace, r->timestamp);
    put_number(trace, r->thread.tid);
    if (r->kind == FXT_KIND_CONTEXT_SWITCH) {
        put_number(trace, r->as.scheduling.incoming.tid);
    }
    put_arguments(trace, r);
}

static void put_log(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    put_header(trace, 9 | field(r->name.length, 16, 30) | field(r->thread.ref, 32, 39),
               BIT(31) | BITS(40, 63));
    put_time_and_thread(trace, r);
    put_text(trace, r->name, start, 16);
}

static void put_profiler_record(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    uint64_t common = 10 | field(r->thread.ref, 20, 27);
    if (r->kind == FXT_KIND_PROFILER_MODULE) {
        put_header(trace,
                   common | field(r->as.module.id, 28, 43) | field(r->name.length, 44, 51) |
                       field(r->as.module.build_id.length, 52, 59),
                   BITS(60, 63));
        put_time_and_thread(trace, r);
        put_text(trace, r->name, start, 44);
        put_measured(trace, ROLE_BINARY, r->as.module.build_id, start, 52);
    } else if (r->kind == FXT_KIND_PROFILER_MMAP) {
        put_header(trace,
                   common | field(1, 16, 19) | field(r->as.mmap.module_id, 28, 43) |
                       field(r->as.mmap.flags, 44, 46),
                   BITS(47, 63));
        put_time_and_thread(trace, r);
        put_number(trace, r->as.mmap.address);
        put_number(trace, r->as.mmap.length);
        put_number(trace, r->as.mmap.module_address);
    } else {
        put_header(trace, common | field(2, 16, 19) | field(r->as.backtrace.frame_count, 28, 35),
                   BITS(36, 63));
        put_time_and_thread(trace, r);
        for (size_t i = 0; i < r->as.backtrace.frame_count; i++) {
            put_number(trace, r->as.backtrace.frames[i]);
        }
    }
}

static void put_large_blob(struct trace *trace, const struct fxt_record *r, uint64_t start) {
    bool bare = r->kind == FXT_KIND_BARE_LARGE_BLOB;
    put_header(trace, 15 | field(bare, 40, 43), BITS(44, 63));
    put_word(trace, ROLE_FORMAT,
             r->category.ref | field(r->name.ref, 16, 31) | field(r->argument_count, 32, 35) |
                 field(r->thread.ref, 36, 43),
             bare ? BITS(32, 63) : BITS(44, 63));
    put_if_inline(trace, r->category, start + 8, 0);
    put_if_inline(trace, r->name, start + 8, 16);
    if (!bare) {
        put_time_and_thread(trace, r);
        put_arguments(trace, r);
    }
    uint64_t stated = put_number(trace, r->as.blob.length);
    put_measured(trace, ROLE_BINARY, r->as.blob.payload, stated, 0);
}

static void put_content(struct trace *trace, const struct fxt_record *record, uint64_t start) {
    switch (record->kind) {
    case FXT_KIND_UNKNOWN:
        put_header(trace, record->as.unknown.header, 0);
        break;
    case FXT_KIND_MAGIC:
        put_header(trace, UINT64_C(0x0016547846040010), 0);
        break;
    case FXT_KIND_PADDING:
        put_header(trace, 0, 0);
        break;
    case FXT_KIND_PROVIDER_INFO:
    case FXT_KIND_PROVIDER_SECTION:
    case FXT_KIND_PROVIDER_EVENT:
        put_provider_record(trace, record, start);
        break;
    case FXT_KIND_INITIALIZATION:
        put_header(trace, 1, BITS(16, 63));
        put_number(trace, record->as.initialization.ticks_per_second);
        break;
    case FXT_KIND_STRING:
    case FXT_KIND_THREAD:
        put_definition(trace, record, start);
        break;
    case FXT_KIND_EVENT:
        put_event_record(trace, record, start);
        break;
    case FXT_KIND_BLOB:
        put_blob(trace, record, start);
        break;
    case FXT_KIND_USERSPACE_OBJECT:
    case FXT_KIND_KERNEL_OBJECT:
        put_object(trace, record, start);
        break;
    case FXT_KIND_LEGACY_SWITCH:
        put_legacy_switch(trace, record);
        break;
    case FXT_KIND_CONTEXT_SWITCH:
    case FXT_KIND_THREAD_WAKEUP:
        put_switch_or_wakeup(trace, record);
        break;
    case FXT_KIND_LOG:
        put_log(trace, record, start);
        break;
    case FXT_KIND_PROFILER_MODULE:
    case FXT_KIND_PROFILER_MMAP:
    case FXT_KIND_PROFILER_BACKTRACE:
        put_profiler_record(trace, record, start);
        break;
    case FXT_KIND_LARGE_BLOB:
    case FXT_KIND_BARE_LARGE_BLOB:
        put_large_blob(trace, record, start);
        break;
    }
}

uint64_t put_record(struct trace *trace, const struct fxt_record *record) {
    uint64_t start = trace_end(trace);
    trace->length_count = 0;
    put_content(trace, record, start);
    put_byte_run(trace, ROLE_BINARY, record->extra.data, record->extra.length);
    set_size(trace, start, (trace_end(trace) - start) / 8);
    return start;
}

uint64_t put_extra_word(struct trace *trace, uint64_t record, uint64_t value) {
    set_size(trace, record, size_at(trace, record) + 1);
    return put_number(trace, value);
}
