#include "describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void show_number(FILE *out, const char *name, uint64_t value) {
    (void)fprintf(out, " %s=%#" PRIx64, name, value);
}

#define SHOW(member) show_number(out, #member, (uint64_t)r->as.member)

/* Long byte runs show as their start and a hash. */
static void show_bytes(FILE *out, const char *name, struct fxt_bytes bytes) {
    uint64_t hash = 0;
    (void)fprintf(out, " %s=[", name);
    for (size_t i = 0; i < bytes.length; i++) {
        hash = (hash ^ bytes.data[i]) * UINT64_C(0x100000001b3) + 1;
        if (i < 24) {
            (void)fputc(bytes.data[i] >= ' ' && bytes.data[i] <= '~' ? bytes.data[i] : '?', out);
        }
    }
    (void)fprintf(out, "]%zu#%" PRIx64, bytes.length, hash);
}

static void show_string(FILE *out, const char *name, struct fxt_string string) {
    show_bytes(out, name, (struct fxt_bytes){(const uint8_t *)string.text, string.length});
    show_number(out, string.undefined ? "undefined" : "ref", string.ref);
}

static void show_thread(FILE *out, struct fxt_thread thread) {
    show_number(out, "pid", thread.pid);
    show_number(out, "tid", thread.tid);
    show_number(out, thread.undefined ? "undefined" : "ref", thread.ref);
}

static void show_argument(FILE *out, const struct fxt_argument *argument) {
    show_number(out, "argument", argument->type);
    show_string(out, "name", argument->name);
    if (argument->type == FXT_ARG_STRING) {
        show_string(out, "value", argument->as.string);
    } else if (argument->type == FXT_ARG_BLOB) {
        show_bytes(out, "value", argument->as.blob);
    } else if (argument->type == FXT_ARG_BOOL) {
        show_number(out, "value", argument->as.bool_value);
    } else if (argument->type != FXT_ARG_NULL) {
        show_number(out, "value", argument->as.uint_value);
    }
    show_bytes(out, "extra", argument->extra);
}

static void show_profiler_members(FILE *out, const struct fxt_record *r) {
    if (r->kind == FXT_KIND_PROFILER_MODULE) {
        SHOW(module.id);
        show_bytes(out, "build_id", r->as.module.build_id);
    } else if (r->kind == FXT_KIND_PROFILER_MMAP) {
        SHOW(mmap.module_id);
        SHOW(mmap.flags);
        SHOW(mmap.address);
        SHOW(mmap.length);
        SHOW(mmap.module_address);
    } else if (r->kind == FXT_KIND_PROFILER_BACKTRACE) {
        for (size_t i = 0; i < r->as.backtrace.frame_count; i++) {
            SHOW(backtrace.frames[i]);
        }
    }
}

static void show_own_members(FILE *out, const struct fxt_record *r) {
    switch (r->kind) {
    case FXT_KIND_UNKNOWN:
        SHOW(unknown.header);
        break;
    case FXT_KIND_PROVIDER_INFO:
    case FXT_KIND_PROVIDER_SECTION:
    case FXT_KIND_PROVIDER_EVENT:
        SHOW(provider.id);
        SHOW(provider.event);
        break;
    case FXT_KIND_INITIALIZATION:
        SHOW(initialization.ticks_per_second);
        break;
    case FXT_KIND_STRING:
    case FXT_KIND_THREAD:
        SHOW(definition.index);
        break;
    case FXT_KIND_EVENT:
        SHOW(event.type);
        SHOW(event.end);
        SHOW(event.id);
        break;
    case FXT_KIND_BLOB:
    case FXT_KIND_LARGE_BLOB:
    case FXT_KIND_BARE_LARGE_BLOB:
        SHOW(blob.type);
        SHOW(blob.length);
        show_bytes(out, "payload", r->as.blob.payload);
        break;
    case FXT_KIND_USERSPACE_OBJECT:
        SHOW(userspace_object.pointer);
        SHOW(userspace_object.inline_tid);
        break;
    case FXT_KIND_KERNEL_OBJECT:
        SHOW(kernel_object.koid);
        SHOW(kernel_object.type);
        break;
    case FXT_KIND_LEGACY_SWITCH:
    case FXT_KIND_CONTEXT_SWITCH:
    case FXT_KIND_THREAD_WAKEUP:
        SHOW(scheduling.cpu);
        SHOW(scheduling.outgoing_state);
        SHOW(scheduling.outgoing_priority);
        SHOW(scheduling.incoming_priority);
        show_thread(out, r->as.scheduling.incoming);
        break;
    default:
        show_profiler_members(out, r);
    }
}

static FILE *open_text(char **text, size_t *length) {
    FILE *out = open_memstream(text, length);
    if (!out) {
        abort();
    }
    return out;
}

char *describe_record(const struct fxt_record *record) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_text(&text, &length);
    show_number(out, "kind", record->kind);
    if (record->source.condition != FXT_UNREADABLE) {
        show_number(out, "time", record->timestamp);
        show_thread(out, record->thread);
        show_string(out, "category", record->category);
        show_string(out, "name", record->name);
        for (size_t i = 0; i < record->argument_count; i++) {
            show_argument(out, &record->arguments[i]);
        }
        show_own_members(out, record);
        show_bytes(out, "extra", record->extra);
    }
    (void)fclose(out);
    return text;
}

static void show_part(FILE *out, const char *name, const char *part) {
    if (part) {
        (void)fprintf(out, " | %s: %s", name, part);
    }
}

char *describe_finding(const struct fxtlint_finding *finding) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_text(&text, &length);
    (void)fprintf(out, "%s in %" PRIu64 " at %" PRIu64 ": %s", finding->rule->id, finding->record,
                  finding->offset, finding->message);
    show_part(out, "subject", finding->subject);
    show_part(out, "expected", finding->expected);
    show_part(out, "found", finding->found);
    show_part(out, "hint", finding->hint);
    const struct fxtlint_word *word = finding->word;
    if (word) {
        show_part(out, "word", word->label);
        show_number(out, "value", word->value);
        show_number(out, "bad", word->bad_bits);
        for (size_t i = 0; i < word->field_count; i++) {
            const struct fxtlint_field *field = &word->fields[i];
            (void)fprintf(out, " [%d..%d] %s", field->low, field->high, field->label);
        }
    }
    (void)fclose(out);
    return text;
}
