/* Fuchsia's fxt crate. */
#include "targets/state.h"

#include <inttypes.h>

#include "format/ticks.h"

#define REFUSAL "Fuchsia's Rust reader returns an error"

static void check_string(struct fxl_targets *targets, const struct fxt_string *string) {
    struct fxl_definition *definition = fxl_string_definition(targets, string);
    if (definition && definition->rust_discarded) {
        definition->rust_discarded = false;
        fxl_target_warn(targets, RUST_NO_PROVIDER,
                        "string %u was defined before any provider: Fuchsia's Rust reader shows "
                        "<unknown> in its place",
                        string->ref);
    }
}

static void check_thread(struct fxl_targets *targets, const struct fxt_thread *thread) {
    struct fxl_definition *definition = fxl_thread_definition(targets, thread);
    struct fxl_pair shared = targets->rust_threads[thread->ref].ids;
    uint64_t offset = targets->rust_threads[thread->ref].offset;
    if (!definition || definition->rust_blamed_offset == offset ||
        fxl_pair_equal(shared, definition->latest) ||
        (targets->record->kind == FXT_KIND_USERSPACE_OBJECT && shared.first == thread->pid)) {
        return;
    }
    definition->rust_blamed_offset = offset;
    fxl_target_warn(targets, RUST_SHARED_THREADS,
                    "another provider defined thread %u at byte %" PRIu64 ": Fuchsia's Rust reader "
                    "puts this record on thread %" PRIu64 "/%" PRIu64 ", not %" PRIu64 "/%" PRIu64,
                    thread->ref, offset, shared.first, shared.second, thread->pid, thread->tid);
}

static void check_sizes(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    bool tolerated = record->kind == FXT_KIND_EVENT || record->kind == FXT_KIND_BLOB ||
                     record->kind == FXT_KIND_UNKNOWN || record->kind == FXT_KIND_PADDING;
    if (record->kind == FXT_KIND_USERSPACE_OBJECT && record->as.userspace_object.inline_tid) {
        fxl_target_warn(targets, RUST_EXTRA_WORDS,
                        "the inline process has two words: Fuchsia's Rust reader takes one, and "
                        "misreads what follows");
    } else if (record->extra.length && !tolerated) {
        fxl_target_warn(targets, RUST_EXTRA_WORDS, "the record is longer than its content: %s",
                        record->kind == FXT_KIND_PROFILER_MMAP ? "Fuchsia's Rust reader panics"
                                                               : REFUSAL);
    }
    for (size_t i = 0; i < record->argument_count; i++) {
        if (record->arguments[i].extra.length && record->arguments[i].type < FXT_ARG_BLOB) {
            fxl_target_warn_argument(targets, RUST_EXTRA_WORDS, i,
                                     "is longer than its content: " REFUSAL);
        }
    }
}

static void check_time(struct fxl_targets *targets, uint64_t tick) {
    struct fxl_pair rates = {targets->latest_rate ? targets->latest_rate : 1,
                             targets->record->source.ticks_per_second};
    if (rates.first != rates.second && !fxl_pair_equal(rates, targets->rust_rates)) {
        targets->rust_rates = rates;
        fxl_target_warn(targets, RUST_TICK_RATE,
                        "Fuchsia's Rust reader gives this record the wrong time: it applies %s "
                        "tick rate, %" PRIu64 ", in place of %" PRIu64,
                        targets->latest_rate ? "the latest" : "its default", rates.first,
                        rates.second);
    }
    if (fxl_target_unreported(targets, RUST_TIME_OVERFLOW) &&
        tick > fxl_last_safe_tick(rates.first)) {
        fxl_target_warn(targets, RUST_TIME_OVERFLOW,
                        "%" PRIu64 " ticks, at the %" PRIu64 " a second that Fuchsia's Rust reader "
                        "applies, are 2^63 ns or more: it panics",
                        tick, rates.first);
    }
}

static void note_thread(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    uint8_t index = (uint8_t)record->as.definition.index;
    targets->rust_threads[index].ids = (struct fxl_pair){record->thread.pid, record->thread.tid};
    targets->rust_threads[index].offset = record->source.offset;
    if (index == 0) {
        fxl_target_warn(targets, RUST_THREAD_ZERO, "the thread record has index 0: " REFUSAL);
    }
}

static bool is_trace_info(uint64_t header) {
    return fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_METADATA &&
           fxt_field_get(header, FXT_F_METADATA_TYPE) == FXT_METADATA_TRACE_INFO;
}

void fxl_check_rust(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (record->kind == FXT_KIND_THREAD) {
        note_thread(targets);
    } else if (record->kind == FXT_KIND_UNKNOWN && is_trace_info(record->as.unknown.header)) {
        fxl_target_warn(targets, RUST_TRACE_INFO, "the trace info type is unassigned: " REFUSAL);
    } else if (record->kind == FXT_KIND_BARE_LARGE_BLOB) {
        fxl_target_warn(targets, RUST_BARE_BLOB,
                        "the large blob has no metadata: Fuchsia's Rust reader takes its length "
                        "and payload for a timestamp and a thread");
    }
    check_sizes(targets);
    fxl_each_reference(targets, check_string, check_thread);
    if (fxl_latest_tick(record) != 0) {
        check_time(targets, fxl_latest_tick(record));
    }
}
