/* Perfetto: what it loses of an event, and what it merges that the format keeps apart. */
#include "targets/state.h"

#include <inttypes.h>

#include "core/words.h"
#include "fxt/decode/checks.h"

/* In place of a process, for the threads of scheduling records. No low 32 bits are equal to it. */
#define ANY_PROCESS UINT64_MAX

/* Returns the earlier claim on the key, the first time that `value` differs from it. */
static const struct fxl_claim *conflict(struct fxl_targets *targets, struct fxl_map *map,
                                        struct fxl_pair key, uint64_t value) {
    struct fxl_claim *claim = fxl_target_lookup(targets, map, key.first, key.second);
    if (claim && !claim->taken) {
        *claim = (struct fxl_claim){value, targets->record->source.offset, true, false};
    }
    if (!claim || claim->value == value || claim->reported) {
        return NULL;
    }
    claim->reported = true;
    return claim;
}

static void claim_koid(struct fxl_targets *targets, struct fxl_map *map, uint64_t scope,
                       uint64_t koid) {
    const struct fxl_claim *other =
        conflict(targets, map, (struct fxl_pair){scope, koid & UINT32_MAX}, koid);
    if (other) {
        const char *kind = map == &targets->threads ? "thread" : "process";
        fxl_target_warn(targets, PERFETTO_KOID_COLLISION,
                        "%s %#" PRIx64 " has the low 32 bits of %s %#" PRIx64 ", from byte %" PRIu64
                        ": Perfetto shows the two as one",
                        kind, koid, kind, other->value,
                        fxl_locate(&targets->reporter.draft, other->offset));
    }
}

static void claim_thread(struct fxl_targets *targets, const struct fxt_thread *thread,
                         bool uses_tid) {
    if (thread->undefined) {
        return;
    }
    claim_koid(targets, &targets->processes, 0, thread->pid);
    if (uses_tid) {
        claim_koid(targets, &targets->threads, thread->pid & UINT32_MAX, thread->tid);
    }
}

static void claim_object(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    uint64_t koid = record->as.kernel_object.koid;
    const struct fxt_argument *process = fxl_find_argument(record, "process", FXT_ARG_KOID);
    if (record->as.kernel_object.type == FXT_OBJECT_PROCESS) {
        claim_koid(targets, &targets->processes, 0, koid);
    } else if (process) {
        claim_thread(targets, &(struct fxt_thread){.pid = process->as.uint_value, .tid = koid},
                     true);
    }
}

void fxl_check_perfetto_koids(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (record->kind == FXT_KIND_KERNEL_OBJECT) {
        claim_object(targets);
    } else if (record->kind == FXT_KIND_LEGACY_SWITCH) {
        claim_thread(targets, &record->thread, true);
        claim_thread(targets, &record->as.scheduling.incoming, true);
    } else if (fxl_is_scheduling(record)) {
        claim_koid(targets, &targets->threads, ANY_PROCESS, record->thread.tid);
        if (record->kind == FXT_KIND_CONTEXT_SWITCH) {
            claim_koid(targets, &targets->threads, ANY_PROCESS, record->as.scheduling.incoming.tid);
        }
    }
}

static void claim_event_thread(struct fxl_targets *targets) {
    const struct fxt_thread *thread = &targets->record->thread;
    unsigned type = targets->record->as.event.type;
    bool uses_tid = type != FXT_EVENT_COUNTER && fxl_event_needs_track(type);
    struct fxl_recent_thread *recent = fxl_recent_thread(targets, thread);
    if (!thread->undefined && !(uses_tid ? recent->claimed_thread : recent->claimed_process)) {
        claim_thread(targets, thread, uses_tid);
        recent->claimed_process = true;
        recent->claimed_thread = uses_tid;
    }
}

static void warn_of_argument(struct fxl_targets *targets, enum fxl_target_rule rule,
                             size_t position, const char *effect) {
    if (targets->counts[rule] >= targets->most_shown) {
        targets->counts[rule]++;
    } else {
        fxl_target_warn_argument(targets, rule, position, effect);
    }
}

static uint64_t add_to_digest(uint64_t digest, uint64_t word) {
    return fxl_mix(digest + 1, word, FXL_FIXED_MULTIPLIER);
}

static void check_counter_series(struct fxl_targets *targets, size_t position) {
    const struct fxt_record *record = targets->record;
    uint64_t series = add_to_digest(fxl_string_digest(targets, &record->name), record->thread.pid);
    series = add_to_digest(series, fxl_string_digest(targets, &record->arguments[position].name));
    const struct fxl_claim *other =
        conflict(targets, &targets->counters, (struct fxl_pair){series, record->as.event.id},
                 fxl_string_digest(targets, &record->category));
    if (other) {
        fxl_target_warn(targets, PERFETTO_COUNTER_CATEGORY,
                        "the counter differs from that at byte %" PRIu64
                        " only in category: Perfetto mixes their values on one track",
                        fxl_locate(&targets->reporter.draft, other->offset));
    }
}

static FXL_NEVER_INLINE void check_counter(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    for (size_t i = 0; i < record->argument_count; i++) {
        if (!fxl_is_numeric(record->arguments[i].type)) {
            warn_of_argument(targets, PERFETTO_COUNTER_ARGUMENT, i,
                             "is not a number: Perfetto leaves it out of the counter");
        } else if (!targets->exhausted) {
            check_counter_series(targets, i);
        }
    }
}

static FXL_NEVER_INLINE void check_duplicate_names(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    uint64_t names[FXT_MAX_ARGUMENTS];
    for (size_t i = 0; i < record->argument_count && !targets->exhausted; i++) {
        const struct fxt_string *name = &record->arguments[i].name;
        names[i] = fxl_string_digest(targets, name);
        size_t first = 0;
        while (first < i && names[first] != names[i]) {
            first++;
        }
        if (first < i && !name->undefined) {
            warn_of_argument(targets, PERFETTO_DUPLICATE_ARGUMENT, i,
                             "repeats a name: Perfetto loses the earlier value");
        }
    }
}

static inline void check_slice_arguments(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    uint64_t lengths = 0; /* of the names so far, one bit each */
    uint64_t repeated_lengths = 0;
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        uint64_t length = UINT64_C(1) << argument->name.length % 64;
        repeated_lengths |= lengths & length;
        lengths |= length;
        if (argument->type == FXT_ARG_BLOB) {
            warn_of_argument(targets, PERFETTO_BLOB_ARGUMENT, i,
                             "is a blob: Perfetto shows \"unknown\" as its value");
        } else if ((argument->type == FXT_ARG_UINT64 || argument->type == FXT_ARG_KOID) &&
                   argument->as.uint_value > INT64_MAX) {
            warn_of_argument(targets, PERFETTO_LARGE_UNSIGNED, i,
                             "is 2^63 or more: Perfetto's queries give a negative number");
        }
    }
    if (repeated_lengths) {
        check_duplicate_names(targets);
    }
}

static FXL_NEVER_INLINE void check_scope(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (!fxl_target_unreported(targets, PERFETTO_INSTANT_SCOPE)) {
        return;
    }
    uint64_t scope = fxl_load(record->extra.data, record->source.big_endian);
    if (scope != 0 && scope <= FXT_MAX_INSTANT_SCOPE) {
        fxl_target_warn(targets, PERFETTO_INSTANT_SCOPE,
                        "Perfetto draws an instant with %s scope on its thread alone: this is the "
                        "first",
                        scope == FXT_MAX_INSTANT_SCOPE ? "global" : "process");
    }
}

static FXL_ALWAYS_INLINE void check_content(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    unsigned type = record->as.event.type;
    if (type == FXT_EVENT_COUNTER) {
        check_counter(targets);
    } else if (type < FXT_EVENT_FLOW_BEGIN) {
        if (FXL_UNLIKELY(record->extra.length) && type == FXT_EVENT_INSTANT) {
            check_scope(targets);
        }
        check_slice_arguments(targets);
    }
}

void fxl_check_perfetto_event(struct fxl_targets *targets) {
    claim_event_thread(targets);
    fxl_check_perfetto_drift(targets);
    check_content(targets);
    fxl_replay_add(targets);
}

bool fxl_check_usual_event(struct fxl_targets *targets, struct fxl_lane *lane, uint64_t time) {
    check_content(targets);
    fxl_replay_add_at(targets, lane, time);
    return !targets->reporter.stopped;
}
