/* What the parts of the target checker share. */
#ifndef FXL_TARGETS_STATE_H
#define FXL_TARGETS_STATE_H

#include "core/map.h"
#include "core/reporter.h"
#include "targets/order.h"
#include "targets/targets.h"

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
    struct fxl_reporter reporter;
    uint64_t counts[TARGET_RULE_COUNT];
    const struct fxt_record *record; /* the one being checked; NULL after the last */

    struct fxl_budget budget; /* of the five maps */
    bool exhausted;
    struct fxl_map providers;   /* id: the number of its table */
    struct fxl_map definitions; /* table, index: struct fxl_definition */
    struct fxl_map processes;   /* these three: struct fxl_claim */
    struct fxl_map threads;
    struct fxl_map counters;
    uint64_t table; /* the current provider's */
    uint64_t table_count;
    bool provider_seen;
    uint64_t latest_rate; /* of any provider; 0 before the first */

    uint32_t ignored_kinds;
    struct fxl_protobuf protobuf;
    struct fxl_replay order;

    struct fxl_pair cpp_rates; /* the mismatch last reported */
    struct fxl_pair rust_rates;
    struct fxl_timed_record scheduling[2]; /* the first, and the first with another rate */
    struct {
        struct fxl_pair ids;
        uint64_t offset;
    } rust_threads[FXT_MAX_THREAD_INDEX + 1];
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

/* `lost` names the rules that stop. */
void fxl_target_give_up(struct fxl_targets *targets, const struct fxl_budget *budget,
                        const char *lost);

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
/* NULL unless the reference is an index with a definition. */
struct fxl_definition *fxl_string_definition(struct fxl_targets *targets,
                                             const struct fxt_string *string);
struct fxl_definition *fxl_thread_definition(struct fxl_targets *targets,
                                             const struct fxt_thread *thread);
/* Equal texts have equal digests. Takes constant time for an indexed string. */
uint64_t fxl_string_digest(struct fxl_targets *targets, const struct fxt_string *string);
uint64_t fxl_digest_add(uint64_t digest, uint64_t word);

/* record_parts.c */
typedef void fxl_string_fn(struct fxl_targets *targets, const struct fxt_string *string);
typedef void fxl_thread_fn(struct fxl_targets *targets, const struct fxt_thread *thread);
void fxl_each_reference(struct fxl_targets *targets, fxl_string_fn *on_string,
                        fxl_thread_fn *on_thread);
const struct fxt_argument *fxl_find_argument(const struct fxt_record *record, const char *name,
                                             enum fxt_argument_type type);
uint64_t fxl_header_of(const struct fxt_record *record);
bool fxl_is_scheduling(const struct fxt_record *record);
/* The later of a complete event's two times; 0 for a record without any. */
uint64_t fxl_latest_tick(const struct fxt_record *record);

/* Each looks at the current record. */
void fxl_check_perfetto(struct fxl_targets *targets);
void fxl_check_perfetto_event(struct fxl_targets *targets);
void fxl_check_perfetto_koids(struct fxl_targets *targets);
void fxl_check_cpp(struct fxl_targets *targets);
void fxl_check_rust(struct fxl_targets *targets);

void fxl_finish_cpp(struct fxl_targets *targets);

#endif
