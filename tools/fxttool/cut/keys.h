/* What ties a record to others: the marks by which events pair, and the series that it sets. */
#ifndef TOOLS_FXTTOOL_CUT_KEYS_H
#define TOOLS_FXTTOOL_CUT_KEYS_H

#include "fxt/timeline/order.h"
#include "fxttool/cut/cut.h"

static inline uint64_t mix_text(uint64_t hash, const struct fxt_string *text) {
    return fxl_mix_bytes(hash, text->text, text->length, FXL_FIXED_MULTIPLIER);
}

static inline uint64_t name_hash(const struct fxt_record *record) {
    uint64_t process = record->thread.pid * FXL_FIXED_MULTIPLIER;
    return mix_text(mix_text(process, &record->category), &record->name);
}

/* Viewers tell operations that share an id by their process and names. */
static inline fxl_label async_label(const struct fxt_record *record) {
    return (fxl_label)(name_hash(record) >> 32);
}

/* A mark's offset is the record's position, above a bit that says whether it is chosen. */
static inline struct fxl_mark mark_of(const struct cut *cut, const struct fxt_record *record,
                                      uint64_t time, bool chosen) {
    return (struct fxl_mark){.time = time,
                             .value = record->as.event.id,
                             .offset = cut->scan.position << 1 | chosen,
                             .type = record->as.event.type & 0xfU};
}

static inline struct moment moment_of(const struct fxl_mark *mark) {
    return (struct moment){mark->time, mark->offset >> 1};
}

/* Viewers draw what each CPU runs, and each argument of a counter, as a series. A record need not
 * set all the arguments. */
static inline size_t series_count(const struct fxt_record *record) {
    bool is_counter = is_event_between(record, FXT_EVENT_COUNTER, FXT_EVENT_COUNTER);
    return is_counter ? record->argument_count : is_switch(record);
}

static inline struct fxl_pair series_at(const struct fxt_record *record, size_t index) {
    return is_switch(record)
               ? (struct fxl_pair){record->as.scheduling.cpu, 0}
               : (struct fxl_pair){record->as.event.id,
                                   mix_text(name_hash(record), &record->arguments[index].name)};
}

#endif
