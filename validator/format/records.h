/* Makes the records that several of our own writers need, ready for the unchecked encoder. */
#ifndef FXL_FORMAT_RECORDS_H
#define FXL_FORMAT_RECORDS_H

#include <string.h>

#include "format/kinds.h"

static inline uint16_t fxl_inline_ref(size_t length) {
    return (uint16_t)(length ? FXT_INLINE_STRING | length : 0);
}

static inline struct fxt_string fxl_inline_string(const char *text, size_t length) {
    return (struct fxt_string){.text = text, .length = length, .ref = fxl_inline_ref(length)};
}

static inline struct fxt_record fxl_string_record(uint16_t index, const char *text, size_t length) {
    return (struct fxt_record){.kind = FXT_KIND_STRING,
                               .name = {.text = text, .length = length},
                               .as.definition.index = index};
}

static inline struct fxt_record fxl_provider_record(uint32_t id, const char *name) {
    return (struct fxt_record){.kind = FXT_KIND_PROVIDER_INFO,
                               .name = {.text = name, .length = strlen(name)},
                               .as.provider.id = id};
}

/* Names a process (`tid` 0) or one of its threads. The record points to `argument`. */
static inline struct fxt_record fxl_name_record(uint64_t pid, uint64_t tid, const char *name,
                                                struct fxt_argument *argument) {
    const struct fxl_convention *process = fxl_kinds[FXT_KIND_KERNEL_OBJECT].conventions;
    *argument =
        (struct fxt_argument){.type = (uint8_t)process->type,
                              .name = fxl_inline_string(process->name, strlen(process->name)),
                              .as.uint_value = pid};
    return (struct fxt_record){
        .kind = FXT_KIND_KERNEL_OBJECT,
        .name = fxl_inline_string(name, strlen(name)),
        .arguments = argument,
        .argument_count = tid != 0,
        .as.kernel_object = {tid ? tid : pid, tid ? FXT_OBJECT_THREAD : FXT_OBJECT_PROCESS}};
}

#endif
