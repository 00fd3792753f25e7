#include "writer/tests/meaning.h"

#include "writer/tables.h"

#define ADD(hash, ...)                               \
    add_words(hash, (const uint64_t[]){__VA_ARGS__}, \
              sizeof(const uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))

static void add_words(uint64_t *hash, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        *hash = fxw_mix(*hash + 1, words[i]);
    }
}

static void add_bytes(uint64_t *hash, const void *bytes, size_t length) {
    static const struct fxw_tables unseeded = {0};
    ADD(hash, length, fxw_key_of(&unseeded, FXW_STRINGS, 0, bytes, length).hash);
}

static void add_argument(uint64_t *hash, const struct fxt_argument *argument) {
    ADD(hash, argument->type);
    add_bytes(hash, argument->name.text, argument->name.length);
    add_bytes(hash, argument->extra.data, argument->extra.length);
    if (argument->type == FXT_ARG_STRING) {
        add_bytes(hash, argument->as.string.text, argument->as.string.length);
    } else if (argument->type == FXT_ARG_BLOB) {
        add_bytes(hash, argument->as.blob.data, argument->as.blob.length);
    } else if (argument->type != FXT_ARG_NULL) {
        ADD(hash,
            argument->type == FXT_ARG_BOOL ? argument->as.bool_value : argument->as.uint_value);
    }
}

static void add_own_members(uint64_t *hash, const struct fxt_record *record) {
    switch (record->kind) {
    case FXT_KIND_UNKNOWN:
        ADD(hash, record->as.unknown.header);
        break;
    case FXT_KIND_PROVIDER_INFO:
    case FXT_KIND_PROVIDER_EVENT:
        ADD(hash, record->as.provider.id, record->as.provider.event);
        break;
    case FXT_KIND_INITIALIZATION:
        ADD(hash, record->as.initialization.ticks_per_second);
        break;
    case FXT_KIND_EVENT:
        ADD(hash, record->as.event.type, record->as.event.end, record->as.event.id);
        break;
    case FXT_KIND_BLOB:
    case FXT_KIND_LARGE_BLOB:
    case FXT_KIND_BARE_LARGE_BLOB:
        ADD(hash, record->as.blob.type, record->as.blob.length);
        add_bytes(hash, record->as.blob.payload.data, record->as.blob.payload.length);
        break;
    case FXT_KIND_USERSPACE_OBJECT:
        ADD(hash, record->as.userspace_object.pointer);
        break;
    case FXT_KIND_KERNEL_OBJECT:
        ADD(hash, record->as.kernel_object.koid, record->as.kernel_object.type);
        break;
    case FXT_KIND_LEGACY_SWITCH:
    case FXT_KIND_CONTEXT_SWITCH:
    case FXT_KIND_THREAD_WAKEUP:
        ADD(hash, record->as.scheduling.cpu, record->as.scheduling.outgoing_state,
            record->as.scheduling.incoming.pid, record->as.scheduling.incoming.tid,
            record->as.scheduling.outgoing_priority, record->as.scheduling.incoming_priority);
        break;
    case FXT_KIND_PROFILER_MODULE:
        ADD(hash, record->as.module.id);
        add_bytes(hash, record->as.module.build_id.data, record->as.module.build_id.length);
        break;
    case FXT_KIND_PROFILER_MMAP:
        ADD(hash, record->as.mmap.module_id, record->as.mmap.flags, record->as.mmap.address,
            record->as.mmap.length, record->as.mmap.module_address);
        break;
    case FXT_KIND_PROFILER_BACKTRACE:
        add_words(hash, record->as.backtrace.frames, record->as.backtrace.frame_count);
        break;
    default:
        break;
    }
}

void add_meaning(uint64_t *hash, const struct fxt_record *record, uint32_t provider) {
    if (record->kind == FXT_KIND_MAGIC || record->kind == FXT_KIND_PROVIDER_SECTION ||
        record->kind == FXT_KIND_STRING || record->kind == FXT_KIND_THREAD) {
        return;
    }
    ADD(hash, record->kind, provider, record->timestamp, record->thread.pid,
        record->kind == FXT_KIND_USERSPACE_OBJECT ? 0 : record->thread.tid);
    add_bytes(hash, record->category.text, record->category.length);
    add_bytes(hash, record->name.text, record->name.length);
    add_bytes(hash, record->extra.data, record->extra.length);
    for (size_t i = 0; i < record->argument_count; i++) {
        add_argument(hash, &record->arguments[i]);
    }
    add_own_members(hash, record);
}
