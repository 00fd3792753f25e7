/* Fuchsia's trace-reader library, and trace2json on top of it. */
#include "targets/state.h"

#include <inttypes.h>

#include "core/array.h"
#include "core/utf8.h"

enum {
    LARGEST_RECORD_BYTES = 256 << 10
};

static void check_redefinition(struct fxl_targets *targets, struct fxl_definition *definition,
                               const char *kind, unsigned index) {
    if (definition && definition->cpp_stale) {
        definition->cpp_stale = false;
        fxl_target_warn(targets, CPP_REDEFINITION,
                        "%s %u was redefined: Fuchsia's C++ reader gives this record the old %s, "
                        "from byte %" PRIu64,
                        kind, index, kind,
                        fxl_locate(&targets->reporter.draft, definition->original_offset));
    }
}

static void check_string(struct fxl_targets *targets, const struct fxt_string *string) {
    if (string->ref & FXT_INLINE_STRING && string->length > FXT_MAX_STRING_BYTES) {
        fxl_target_warn(targets, CPP_LONG_STRING,
                        "an inline string has %zu bytes: Fuchsia's C++ reader drops the record",
                        string->length);
    }
    check_redefinition(targets, fxl_string_definition(targets, string), "string", string->ref);
}

static void check_thread(struct fxl_targets *targets, const struct fxt_thread *thread) {
    check_redefinition(targets, fxl_thread_definition(targets, thread), "thread", thread->ref);
}

static bool is_misread_blob(const struct fxt_argument *argument) {
    return argument->type == FXT_ARG_BLOB &&
           (argument->name.ref > FXT_INLINE_STRING || argument->extra.length ||
            argument->as.blob.length % FXT_WORD_BYTES);
}

static void check_kernel_object(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    const struct fxt_string *name = &record->name;
    unsigned type = record->as.kernel_object.type;
    if (type == FXT_OBJECT_THREAD && name->length &&
        !fxl_find_argument(record, "process", FXT_ARG_KOID)) {
        fxl_target_warn(targets, CPP_THREAD_PROCESS,
                        "thread %" PRIu64 " has no koid argument \"process\": trace2json shows it "
                        "without its name",
                        record->as.kernel_object.koid);
    } else if ((type == FXT_OBJECT_THREAD || type == FXT_OBJECT_PROCESS) &&
               name->ref & FXT_INLINE_STRING &&
               fxl_utf8_valid_prefix((const uint8_t *)name->text, name->length) != name->length) {
        fxl_target_warn(targets, CPP_OBJECT_NAME,
                        "the name is not UTF-8: trace2json shows U+FFFD in it");
    }
}

static uint64_t applied_rate(const struct fxl_targets *targets) {
    return targets->latest_rate ? targets->latest_rate : FXT_DEFAULT_TICKS_PER_SECOND;
}

static void warn_of_rate(struct fxl_targets *targets, struct fxl_timed_record record,
                         const char *which) {
    struct fxl_draft *draft = fxl_target_draft(targets, CPP_TICK_RATE, record.offset);
    if (draft) {
        fxl_text_add(&draft->message,
                     "trace2json gives this record the wrong time: it applies %s tick rate, "
                     "%" PRIu64 ", in place of %" PRIu64,
                     which, applied_rate(targets), record.rate);
        fxl_report_send(&targets->reporter);
    }
}

static void check_rate(struct fxl_targets *targets) {
    const struct fxt_source *source = &targets->record->source;
    struct fxl_timed_record timed = {source->offset, source->ticks_per_second};
    struct fxl_pair rates = {applied_rate(targets), timed.rate};
    if (fxl_is_scheduling(targets->record)) {
        struct fxl_timed_record *kept = targets->scheduling;
        if (kept[0].rate == 0) {
            kept[0] = timed;
        } else if (kept[1].rate == 0 && kept[0].rate != timed.rate) {
            kept[1] = timed;
        }
    } else if (rates.first != rates.second && !fxl_pair_equal(rates, targets->cpp_rates)) {
        targets->cpp_rates = rates;
        warn_of_rate(targets, timed, "the latest");
    }
}

void fxl_check_cpp(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (record->source.size > LARGEST_RECORD_BYTES) {
        fxl_target_warn(targets, CPP_LARGE_RECORD,
                        "the record has %" PRIu64 " bytes, more than %d: Fuchsia's C++ reader "
                        "stops here, and loses the rest of the trace",
                        record->source.size, LARGEST_RECORD_BYTES);
        return;
    }
    if (record->kind == FXT_KIND_USERSPACE_OBJECT) {
        if (fxl_target_unreported(targets, CPP_USERSPACE_OBJECT)) {
            fxl_target_warn(targets, CPP_USERSPACE_OBJECT,
                            "Fuchsia's C++ reader reports an error for this and every later "
                            "userspace object, and skips them");
        }
        return;
    }
    fxl_each_reference(targets, check_string, check_thread);
    for (size_t i = 0; i < record->argument_count; i++) {
        if (is_misread_blob(&record->arguments[i])) {
            fxl_target_warn_argument(targets, CPP_BLOB_ARGUMENT, i,
                                     "is a blob: Fuchsia's C++ reader returns it with its inline "
                                     "name and padding as part of the payload");
        }
    }
    if (record->kind == FXT_KIND_KERNEL_OBJECT) {
        check_kernel_object(targets);
    }
    if (fxl_latest_tick(record) != 0) {
        check_rate(targets);
    }
}

void fxl_finish_cpp(struct fxl_targets *targets) {
    for (size_t i = 0; i < COUNT_OF(targets->scheduling); i++) {
        struct fxl_timed_record record = targets->scheduling[i];
        if (record.rate != 0 && record.rate != applied_rate(targets)) {
            warn_of_rate(targets, record, "the file's last");
        }
    }
}
