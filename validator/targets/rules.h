/* The readers that can be targets, and their rules by number. rules.c describes each. */
#ifndef FXL_TARGETS_RULES_H
#define FXL_TARGETS_RULES_H

#include <fxtlint/finding.h>

enum fxl_target_rule {
    PERFETTO_BIG_ENDIAN,
    PERFETTO_ZSTD,
    PERFETTO_LARGE_RECORD,
    PERFETTO_CPU_NUMBER,
    PERFETTO_PROTOBUF_BLOB,
    PERFETTO_IGNORED_RECORD,
    PERFETTO_INSTANT_SCOPE,
    PERFETTO_BLOB_ARGUMENT,
    PERFETTO_LARGE_UNSIGNED,
    PERFETTO_DUPLICATE_ARGUMENT,
    PERFETTO_COUNTER_ARGUMENT,
    PERFETTO_COUNTER_CATEGORY,
    PERFETTO_KOID_COLLISION,
    PERFETTO_TIME_DRIFT,
    PERFETTO_DEEP_STACK,
    PERFETTO_SLICE_ORDER,
    PERFETTO_ASYNC_NAME,
    PERFETTO_ASYNC_ID,
    PERFETTO_FLOW_ID,
    PERFETTO_FLOW_SLICE,

    CPP_BIG_ENDIAN,
    CPP_LARGE_RECORD,
    CPP_USERSPACE_OBJECT,
    CPP_LONG_STRING,
    CPP_BLOB_ARGUMENT,
    CPP_REDEFINITION,
    CPP_TICK_RATE,
    CPP_THREAD_PROCESS,
    CPP_OBJECT_NAME,

    RUST_BIG_ENDIAN,
    RUST_EXTRA_WORDS,
    RUST_TRACE_INFO,
    RUST_THREAD_ZERO,
    RUST_TIME_OVERFLOW,
    RUST_BARE_BLOB,
    RUST_NO_PROVIDER,
    RUST_SHARED_THREADS,
    RUST_TICK_RATE,

    TARGET_INCOMPLETE,
    TARGET_RULE_COUNT
};

extern const struct fxtlint_rule fxl_target_rules[TARGET_RULE_COUNT];

/* One bit for each rule. */
typedef uint64_t fxl_rule_set;
_Static_assert(TARGET_RULE_COUNT < 64, "a rule set has room for every rule");

#define FXL_RULE_BIT(rule) ((fxl_rule_set)1 << (rule))
#define FXL_RULE_RANGE(first, last) (FXL_RULE_BIT((last) + 1) - FXL_RULE_BIT(first))

#define FXL_PERFETTO_RULES FXL_RULE_RANGE(PERFETTO_BIG_ENDIAN, PERFETTO_FLOW_SLICE)
#define FXL_TIME_ORDER_RULES FXL_RULE_RANGE(PERFETTO_DEEP_STACK, PERFETTO_FLOW_SLICE)
#define FXL_CPP_RULES FXL_RULE_RANGE(CPP_BIG_ENDIAN, CPP_OBJECT_NAME)
#define FXL_RUST_RULES FXL_RULE_RANGE(RUST_BIG_ENDIAN, RUST_TICK_RATE)

/* The releases of Perfetto that are known, and those in which its behaviour changed. */
enum {
    FXL_PERFETTO_OLDEST = 47,
    FXL_PERFETTO_512_LEVELS = 49,
    FXL_PERFETTO_FLOWS_BY_PROCESS = 57,
    FXL_PERFETTO_READS_ZSTD = 58,
    FXL_PERFETTO_NEWEST = 58
};

/* All zeros for a reader whose releases are not told apart. */
struct fxl_releases {
    unsigned first;
    unsigned last;
};

enum {
    FXL_TARGET_COUNT = 3
};

struct fxl_target {
    const char *name;
    fxl_rule_set rules; /* of all its releases */
    struct fxl_releases releases;
};

/* The target at this position, or NULL past the last. */
const struct fxl_target *fxl_target_at(size_t index);

/* Those of its reader that the rule holds for. */
struct fxl_releases fxl_releases_of(enum fxl_target_rule rule);

/* The target's rules that hold for this release, or for 0 the newest. */
fxl_rule_set fxl_rules_of_release(const struct fxl_target *target, unsigned release);

#endif
