/* Questions about a record that several readers' rules ask. */
#include "targets/state.h"

#include "core/words.h"
#include "fxt/decode/checks.h"

void fxl_each_reference(struct fxl_targets *targets, fxl_string_fn *on_string,
                        fxl_thread_fn *on_thread) {
    const struct fxt_record *record = targets->record;
    if (record->kind == FXT_KIND_STRING || record->kind == FXT_KIND_THREAD) {
        return;
    }
    on_thread(targets, &record->thread);
    if (record->kind == FXT_KIND_LEGACY_SWITCH) {
        on_thread(targets, &record->as.scheduling.incoming);
    }
    on_string(targets, &record->category);
    on_string(targets, &record->name);
    for (size_t i = 0; i < record->argument_count; i++) {
        on_string(targets, &record->arguments[i].name);
        if (record->arguments[i].type == FXT_ARG_STRING) {
            on_string(targets, &record->arguments[i].as.string);
        }
    }
}

uint64_t fxl_header_of(const struct fxt_record *record) {
    return fxl_load(record->source.bytes.data, record->source.big_endian);
}

uint64_t fxl_latest_tick(const struct fxt_record *record) {
    bool ends_later = record->kind == FXT_KIND_EVENT && record->as.event.end > record->timestamp;
    return ends_later ? record->as.event.end : record->timestamp;
}
