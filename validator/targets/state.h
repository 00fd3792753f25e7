/* What the parts of the target checker share. */
#ifndef FXL_TARGETS_STATE_H
#define FXL_TARGETS_STATE_H

#include "core/map.h"
#include "core/reporter.h"
#include "records/queries.h"
#include "targets/replay.h"
#include "targets/targets.h"

enum {
    FXL_RECENT_STRINGS = 4096,
    FXL_RECENT_THREADS = 1024
};

/* A string's meaning is its digest and length; a thread's is its two ids. */
struct fxl_definition {
    struct fxl_pair original;
    struct fxl_pair latest;
    uint64_t original_offset;
    uint64_t rust_blamed_offset; /* of the other provider's thread record */
    bool defined;
    bool cpp_stale; /* these two are cleared when they are reported */
    bool rust_discarded;
};

/* The first value seen for a key that Perfetto shortens, so that distinct keys can collide. */
struct fxl_claim {
    uint64_t value;
    uint64_t offset;
    bool taken;
    bool reported;
};

/* These two spare most records their look-ups in the maps. */
struct fxl_recent_string {
    uint64_t key; /* of its table and index; 0 if there is none */
    uint64_t digest;
    struct fxl_definition *definition;
    /* Of events with this name, or FXL_NO_TITLE. The second is for the category of this digest. */
    fxl_label title;
    fxl_label async_title;
    uint64_t category;
};

struct fxl_recent_thread {
    uint64_t pid;
    uint64_t tid;
    struct fxl_lane *lane; /* or NULL */
    bool claimed_process;
    bool claimed_thread;
};

/* Where the joined payloads of type 3 blobs stand. */
struct fxl_protobuf {
    enum {
        PROTOBUF_TAG,
        PROTOBUF_VARINT,
        PROTOBUF_LENGTH,
        PROTOBUF_BROKEN
    } expected;
    uint64_t number;
    unsigned shift;
    uint64_t skip;
};

struct fxl_timed_record {
    uint64_t offset;
    uint64_t rate; /* 0 if there is no record */
};

struct fxl_targets {
    fxl_rule_set rules;
    fxl_rule_set reported;
    unsigned perfetto_release;
    bool zstd;
    struct fxl_reporter reporter;
    uint64_t counts[TARGET_RULE_COUNT];
    uint64_t most_shown;             /* of each rule */
    const struct fxt_record *record; /* the one being checked, or the last; NULL at the end */

    struct fxl_budget budget; /* of the five maps */
    bool exhausted;
    struct fxl_map providers;   /* id: the number of its table */
    struct fxl_map definitions; /* table, index: struct fxl_definition */
    struct fxl_map processes;   /* these three: struct fxl_claim */
    struct fxl_map threads;
    struct fxl_map counters;
    struct fxl_arena counter_arena;
    uint64_t table;     /* the current provider's */
    uint64_t first_key; /* of its recent strings */
    uint64_t table_count;
    bool provider_seen;
    uint64_t latest_rate; /* of any provider; 0 before the first */

    uint32_t ignored_kinds;
    struct fxl_protobuf protobuf;
    struct fxl_replay replay;

    struct fxl_pair cpp_rates; /* the mismatch last reported */
    struct fxl_pair rust_rates;
    struct fxl_timed_record scheduling[2]; /* the first, and the first with another rate */
    struct {
        struct fxl_pair ids;
        uint64_t offset;
    } rust_threads[FXT_MAX_THREAD_INDEX + 1];

    /* Events at this rate, unless it is 0, and up to this tick may be usual ones: see targets.c. */
    uint64_t usual_rate;
    uint64_t last_usual_tick;
    struct fxl_recent_string recent_strings[FXL_RECENT_STRINGS];
    struct fxl_recent_thread recent_threads[FXL_RECENT_THREADS];
};

/* Counts a finding if its rule is wanted. Returns a draft to fill in and send, or NULL. */
struct fxl_draft *fxl_target_draft(struct fxl_targets *targets, enum fxl_target_rule rule,
                                   uint64_t offset);

/* A finding on the current record. */
FXL_PRINTF(3)
void fxl_target_warn(struct fxl_targets *targets, enum fxl_target_rule rule, const char *format,
                     ...);

/* Likewise, as: argument 2 ("name") EFFECT */
void fxl_target_warn_argument(struct fxl_targets *targets, enum fxl_target_rule rule,
                              size_t position, const char *effect);

/* `lost` names the rules that stop: for lack of memory, unless `excuse` says why there was no
 * second pass. */
void fxl_target_give_up(struct fxl_targets *targets, const struct fxl_budget *budget,
                        const char *lost, const char *excuse);

/* Whether the rule is wanted and has had no finding. */
static inline bool fxl_target_unreported(const struct fxl_targets *targets,
                                         enum fxl_target_rule rule) {
    return (targets->rules & ~targets->reported & FXL_RULE_BIT(rule)) != 0;
}

/* tables.c. A lookup gives NULL once the memory has run out. */
void fxl_target_track_tables(struct fxl_targets *targets);
void *fxl_target_lookup(struct fxl_targets *targets, struct fxl_map *map, uint64_t first,
                        uint64_t second);
void fxl_target_free_tables(struct fxl_targets *targets);
/* For the same records again. */
void fxl_target_rewind_tables(struct fxl_targets *targets);
void fxl_forget_recent_strings(struct fxl_targets *targets);
/* NULL unless the reference is an index with a definition. */
struct fxl_definition *fxl_string_definition(struct fxl_targets *targets,
                                             const struct fxt_string *string);
struct fxl_definition *fxl_thread_definition(struct fxl_targets *targets,
                                             const struct fxt_thread *thread);
uint64_t fxl_look_up_digest(struct fxl_targets *targets, const struct fxt_string *string);

static inline uint64_t fxl_string_key(const struct fxl_targets *targets, unsigned ref) {
    return targets->first_key + ref;
}

static inline struct fxl_recent_string *fxl_string_slot(struct fxl_targets *targets, unsigned ref) {
    return &targets->recent_strings[fxl_string_key(targets, ref) % FXL_RECENT_STRINGS];
}

/* NULL unless it is an index whose definition was looked up of late. */
static inline struct fxl_recent_string *fxl_recent_string(struct fxl_targets *targets,
                                                          const struct fxt_string *string) {
    struct fxl_recent_string *recent = fxl_string_slot(targets, string->ref);
    return recent->key == fxl_string_key(targets, string->ref) ? recent : NULL;
}

/* Equal texts have equal digests. Takes constant time for an indexed string. */
static inline uint64_t fxl_string_digest(struct fxl_targets *targets,
                                         const struct fxt_string *string) {
    const struct fxl_recent_string *recent = fxl_recent_string(targets, string);
    return recent ? recent->digest : fxl_look_up_digest(targets, string);
}

static inline struct fxl_recent_thread *fxl_thread_slot(struct fxl_targets *targets,
                                                        const struct fxt_thread *thread) {
    return &targets->recent_threads[thread->tid % FXL_RECENT_THREADS];
}

/* Takes the place of another thread if need be. */
static inline struct fxl_recent_thread *fxl_recent_thread(struct fxl_targets *targets,
                                                          const struct fxt_thread *thread) {
    struct fxl_recent_thread *recent = fxl_thread_slot(targets, thread);
    if (FXL_UNLIKELY(recent->tid != thread->tid || recent->pid != thread->pid)) {
        *recent = (struct fxl_recent_thread){.pid = thread->pid, .tid = thread->tid};
    }
    return recent;
}

/* record_parts.c */
typedef void fxl_string_fn(struct fxl_targets *targets, const struct fxt_string *string);
typedef void fxl_thread_fn(struct fxl_targets *targets, const struct fxt_thread *thread);
void fxl_each_reference(struct fxl_targets *targets, fxl_string_fn *on_string,
                        fxl_thread_fn *on_thread);
uint64_t fxl_header_of(const struct fxt_record *record);
/* The later of a complete event's two times; 0 for a record without any. */
uint64_t fxl_latest_tick(const struct fxt_record *record);

/* Each looks at the current record. */
void fxl_check_perfetto(struct fxl_targets *targets);
void fxl_check_perfetto_event(struct fxl_targets *targets);
void fxl_check_perfetto_koids(struct fxl_targets *targets);
void fxl_check_perfetto_drift(struct fxl_targets *targets);
/* All that is left to check of a usual event. Returns false once `on_finding` has. */
bool fxl_check_usual_event(struct fxl_targets *targets, struct fxl_lane *lane, uint64_t time);
void fxl_check_cpp(struct fxl_targets *targets);
void fxl_check_rust(struct fxl_targets *targets);

/* Also an event whose size overflowed its field, which is never sound. */
bool fxl_is_too_large_for_perfetto(const struct fxt_record *record);

/* Up to this tick, Perfetto drops no event, and there is no drift to report. */
uint64_t fxl_last_plain_tick(const struct fxl_targets *targets, uint64_t rate);

void fxl_finish_cpp(struct fxl_targets *targets);

#endif
