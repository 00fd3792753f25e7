/* Traces of one run mean the same process by the same id, and traces of two runs do not. An input
 * is taken for another run if it cannot share its ids: it uses a lane while an earlier input does,
 * or it has another name for a process. A lane is what a viewer draws in one place: the slices of a
 * thread, the values of a counter, or what a CPU runs. */
#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "core/bytes.h"
#include "format/kinds.h"
#include "fxttool/merge/merge.h"
#include "records/queries.h"

enum {
    LEGACY_CPUS = 256,
    PERFETTO_CPUS = 4096,
    FIRST_NEW_ID = 1000000000, /* above those of Linux, and within the 31 bits that viewers keep */
    NAME_BYTES = 15            /* Linux cuts a name here, and Zircon later */
};

enum lane_kind {
    LANE_THREAD,
    LANE_COUNTER,
    LANE_CPU
};

struct use {
    struct range times;
    struct use *earlier;
};

struct lane {
    struct range times; /* in this input */
    struct lane *next_in_use;
    struct range all_times; /* in earlier ones, and in each of them: */
    struct use *uses;
};

struct process_name {
    uint8_t length;
    char text[NAME_BYTES];
};

struct id_use {
    const struct source *first_user;
    const struct source *latest_user;
    struct id_use *next_in_use;
    struct process_name name; /* in this input */
    struct process_name earlier_name;
};

void threads_start(struct merge *merge) {
    merge->arena.budget = &merge->budget;
    merge->lanes = FXL_MAP_OF(struct lane, &merge->budget);
    merge->ids = FXL_MAP_OF(struct id_use, &merge->budget);
    for (size_t i = 0; i < merge->count; i++) {
        merge->sources[i].new_ids = FXL_MAP_OF(uint64_t, &merge->budget);
    }
}

static struct id_use *use_id(struct merge *merge, const struct source *source, uint64_t id) {
    struct id_use *use = fxl_map_at(&merge->ids, id, 0);
    if (use && use->latest_user != source) {
        use->first_user = use->first_user ? use->first_user : source;
        use->latest_user = source;
        use->name.length = 0;
        use->next_in_use = merge->ids_in_use;
        merge->ids_in_use = use;
    }
    return use;
}

static bool use_thread(struct merge *merge, const struct source *source,
                       const struct fxt_thread *thread) {
    return use_id(merge, source, thread->pid) && use_id(merge, source, thread->tid);
}

/* `is_new` tells whether this input had not used it before. */
static bool use_lane(struct merge *merge, uint8_t kind, struct fxl_pair key, struct range times,
                     bool *is_new) {
    struct lane *lane = fxl_map_at_bytes(&merge->lanes, key.first, key.second, &kind, sizeof kind);
    if (!lane) {
        return false;
    }
    *is_new = !lane->times.known;
    if (*is_new) {
        lane->next_in_use = merge->lanes_in_use;
        merge->lanes_in_use = lane;
    }
    range_add(&lane->times, times);
    return true;
}

static bool take_event(struct merge *merge, const struct source *source,
                       const struct fxt_record *record, struct range times) {
    unsigned type = record->as.event.type;
    struct fxl_pair key = {record->thread.pid, record->thread.tid};
    bool is_new = true;
    if (type == FXT_EVENT_COUNTER) {
        key.second = fxl_mix_bytes(0, record->name.text, record->name.length, FXL_FIXED_MULTIPLIER);
        return use_lane(merge, LANE_COUNTER, key, times, &is_new) &&
               use_thread(merge, source, &record->thread);
    }
    bool is_slice = type >= FXT_EVENT_DURATION_BEGIN && type <= FXT_EVENT_DURATION_COMPLETE;
    return (!is_slice || use_lane(merge, LANE_THREAD, key, times, &is_new)) &&
           (!is_new || use_thread(merge, source, &record->thread));
}

static bool take_scheduling(struct merge *merge, struct source *source,
                            const struct fxt_record *record, struct range times) {
    const struct fxl_pair key = {record->as.scheduling.cpu, 0};
    bool is_new = false;
    source->has_legacy_switch |= record->kind == FXT_KIND_LEGACY_SWITCH;
    range_add(&source->cpus, range_at(key.first));
    return use_thread(merge, source, &record->thread) &&
           use_thread(merge, source, &record->as.scheduling.incoming) &&
           (record->kind == FXT_KIND_THREAD_WAKEUP ||
            use_lane(merge, LANE_CPU, key, times, &is_new));
}

static bool names_process_or_thread(const struct fxt_record *record) {
    return record->kind == FXT_KIND_KERNEL_OBJECT &&
           (record->as.kernel_object.type == FXT_OBJECT_PROCESS ||
            record->as.kernel_object.type == FXT_OBJECT_THREAD);
}

static bool is_owner(const struct fxt_record *record, const struct fxt_argument *argument) {
    return record->kind == FXT_KIND_KERNEL_OBJECT && argument->type == FXT_ARG_KOID &&
           fxl_text_is(argument->name.text, argument->name.length, "process");
}

static bool take_name(struct merge *merge, const struct source *source,
                      const struct fxt_record *record) {
    struct id_use *use = use_id(merge, source, record->as.kernel_object.koid);
    if (use && record->as.kernel_object.type == FXT_OBJECT_PROCESS && record->name.length > 0) {
        use->name.length =
            record->name.length < NAME_BYTES ? (uint8_t)record->name.length : NAME_BYTES;
        memcpy(use->name.text, record->name.text, use->name.length);
    }
    for (size_t i = 0; use && i < record->argument_count; i++) {
        if (is_owner(record, &record->arguments[i])) {
            use = use_id(merge, source, record->arguments[i].as.uint_value);
        }
    }
    return use != NULL;
}

bool threads_take(struct merge *merge, struct source *source, const struct fxt_record *record,
                  struct range times) {
    if (record->kind == FXT_KIND_EVENT) {
        return take_event(merge, source, record, times);
    }
    if (fxl_is_scheduling(record)) {
        return take_scheduling(merge, source, record, times);
    }
    if (names_process_or_thread(record)) {
        return take_name(merge, source, record);
    }
    return !(fxl_members(record->kind) & FXL_HAS_THREAD_REF) ||
           use_thread(merge, source, &record->thread);
}

static bool shares_a_lane(const struct merge *merge) {
    for (const struct lane *lane = merge->lanes_in_use; lane; lane = lane->next_in_use) {
        const struct use *use = times_clash(lane->all_times, lane->times) ? lane->uses : NULL;
        for (; use; use = use->earlier) {
            if (times_clash(use->times, lane->times)) {
                return true;
            }
        }
    }
    return false;
}

static bool renames_a_process(const struct merge *merge) {
    for (const struct id_use *use = merge->ids_in_use; use; use = use->next_in_use) {
        const struct process_name *name = &use->name;
        const struct process_name *earlier = &use->earlier_name;
        if (name->length && earlier->length &&
            (name->length != earlier->length ||
             memcmp(name->text, earlier->text, name->length) != 0)) {
            return true;
        }
    }
    return false;
}

/* A lane of another run keeps its ids only if no earlier input has it. */
static bool end_lanes(struct merge *merge, const struct source *source) {
    for (struct lane *lane = merge->lanes_in_use; lane; lane = lane->next_in_use) {
        if (!source->is_separate || !lane->uses) {
            struct use *use = fxl_arena_take(&merge->arena, 1, sizeof *use);
            if (!use) {
                return false;
            }
            *use = (struct use){lane->times, lane->uses};
            lane->uses = use;
            range_add(&lane->all_times, lane->times);
        }
        lane->times = (struct range){0};
    }
    merge->lanes_in_use = NULL;
    return true;
}

static bool end_ids(struct merge *merge, struct source *source) {
    for (struct id_use *use = merge->ids_in_use; use; use = use->next_in_use) {
        bool changes = source->is_separate && use->first_user != source;
        if (changes && !fxl_map_at(&source->new_ids, fxl_map_words(use).first, 0)) {
            return false;
        }
        if (!changes && use->name.length) {
            use->earlier_name = use->name;
        }
    }
    merge->ids_in_use = NULL;
    return true;
}

bool threads_end_input(struct merge *merge, struct source *source) {
    const char *reason = NULL;
    if (merge->policy == IDS_AUTO && shares_a_lane(merge)) {
        reason = "uses a thread, a counter or a CPU while an earlier input does";
    } else if (merge->policy == IDS_AUTO && renames_a_process(merge)) {
        reason = "has another name for a process than an earlier input";
    }
    source->is_separate = reason || merge->policy == IDS_SEPARATE;
    if (reason) {
        job_complain(merge->job,
                     "it %s, so it is taken for another run, and the ids that both have are "
                     "changed; --ids keep prevents that",
                     reason);
    }
    return end_lanes(merge, source) && end_ids(merge, source);
}

static int by_old_id(const void *left, const void *right) {
    return compare_numbers(fxl_map_words(*(void *const *)left).first,
                           fxl_map_words(*(void *const *)right).first);
}

/* In the order of the old ids, so that each run gives the same. */
static bool choose_ids(struct merge *merge, struct source *source, uint64_t *next) {
    size_t count = source->new_ids.count;
    void **ids = fxl_allocate(&merge->budget, count * sizeof *ids);
    if (!ids) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = fxl_map_next(&source->new_ids, i ? ids[i - 1] : NULL);
    }
    qsort((void *)ids, count, sizeof *ids, by_old_id);
    for (size_t i = 0; i < count; i++) {
        while (fxl_map_find(&merge->ids, *next, 0)) {
            ++*next;
        }
        *(uint64_t *)ids[i] = (*next)++;
    }
    fxl_release(&merge->budget, (void *)ids, count * sizeof *ids);
    return true;
}

/* Another run's CPUs follow all others, if its records and Perfetto can number that many. */
static void shift_cpus(struct merge *merge, struct source *source, struct range *all) {
    uint64_t shift = all->last + 1 - source->cpus.first;
    if (source->cpus.last + shift < (source->has_legacy_switch ? LEGACY_CPUS : PERFETTO_CPUS)) {
        source->cpu_shift = shift;
        all->last = source->cpus.last + shift;
    } else {
        job_name_input(merge->job, source->path);
        job_complain(merge->job, "its CPUs keep their numbers, as there are too few free ones");
    }
}

bool threads_decide(struct merge *merge) {
    uint64_t next = FIRST_NEW_ID;
    struct range all_cpus = {0};
    struct range earlier_cpus = {0};
    for (size_t i = 0; i < merge->count; i++) {
        range_add(&all_cpus, merge->sources[i].cpus);
    }
    for (struct source *source = merge->sources; source < merge->sources + merge->count; source++) {
        if (source->is_separate && ranges_meet(earlier_cpus, source->cpus)) {
            shift_cpus(merge, source, &all_cpus);
        }
        range_add(&earlier_cpus, source->cpus);
        if (source->new_ids.count > 0 && !choose_ids(merge, source, &next)) {
            return false;
        }
    }
    return true;
}

static void renumber(const struct source *source, uint64_t *id) {
    const uint64_t *new_id = fxl_map_find(&source->new_ids, *id, 0);
    *id = new_id ? *new_id : *id;
}

/* Outside events, the thread 0 is none, or an idle CPU. */
static void renumber_unless_none(const struct source *source, struct fxt_thread *thread,
                                 bool has_process) {
    if (has_process) {
        renumber(source, &thread->pid);
    }
    if (thread->tid != 0) {
        renumber(source, &thread->tid);
    }
}

void threads_renumber(const struct source *source, struct fxt_record *record,
                      struct fxt_argument *arguments) {
    if (record->kind == FXT_KIND_EVENT) {
        renumber(source, &record->thread.pid);
        renumber(source, &record->thread.tid);
    } else if (fxl_is_scheduling(record)) {
        bool is_legacy = record->kind == FXT_KIND_LEGACY_SWITCH;
        struct fxt_thread *incoming = &record->as.scheduling.incoming;
        renumber_unless_none(source, &record->thread, is_legacy && record->thread.tid);
        renumber_unless_none(source, incoming, is_legacy && incoming->tid);
        record->as.scheduling.cpu = (uint16_t)(record->as.scheduling.cpu + source->cpu_shift);
    } else if (names_process_or_thread(record)) {
        renumber(source, &record->as.kernel_object.koid);
    } else if (fxl_members(record->kind) & FXL_HAS_THREAD_REF) {
        renumber_unless_none(source, &record->thread, true);
    }
    for (size_t i = 0; i < record->argument_count; i++) {
        if (arguments[i].type == FXT_ARG_KOID &&
            (arguments[i].as.uint_value != 0 || is_owner(record, &arguments[i]))) {
            renumber(source, &arguments[i].as.uint_value);
        }
    }
}
