#include "writer/tests/meaning.h"

#include "format/kinds.h"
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

static void add_part(uint64_t *hash, const struct fxt_record *record, const struct fxl_part *part) {
    const void *member = fxl_member(record, part);
    if (part->type == FXL_PART_NUMBER || part->type == FXL_PART_WORD) {
        ADD(hash, fxl_get_number(member, part->size));
    } else if (part->type == FXL_PART_THREAD) {
        const struct fxt_thread *thread = member;
        ADD(hash, thread->pid, thread->tid);
    } else if (part->type == FXL_PART_EVENT_DATA) {
        ADD(hash, record->as.event.end, record->as.event.id);
    } else if (part->type == FXL_PART_FRAMES) {
        add_words(hash, record->as.backtrace.frames, record->as.backtrace.frame_count);
    } else if (1U << part->type & FXL_HAS_BYTES) {
        const struct fxt_bytes *bytes = member;
        ADD(hash, part->type == FXL_PART_BYTES ? 0 : record->as.blob.length);
        add_bytes(hash, bytes->data, bytes->length);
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
    for (const struct fxl_part *part = fxl_kinds[record->kind].parts; part->type; part++) {
        add_part(hash, record, part);
    }
}
