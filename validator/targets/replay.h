/* Perfetto's rules that depend on time order. Like Perfetto, they take the events by nanosecond,
 * with ties in file order, and pair them in its ways. Their findings are held until the end, since
 * a later event may belong before them. */
#ifndef FXL_TARGETS_REPLAY_H
#define FXL_TARGETS_REPLAY_H

#include "core/map.h"
#include "core/text.h"
#include "fxt/timeline/ids.h"
#include "fxt/timeline/tracks.h"
#include "targets/rules.h"

enum {
    FXL_NO_TITLE = 0
};

/* An event's name, with its category if it is an async event. A label is the position of one. */
struct fxl_title {
    uint32_t *entry; /* in the map; NULL while the position is free */
    uint32_t next_free;
    uint16_t length;
    bool in_use; /* during a sweep */
    char start[FXL_QUOTED_BYTES];
};

struct fxl_titles {
    struct fxl_map positions; /* by the digests of category and name */
    struct fxl_title *items;
    size_t count; /* with the free ones, and the unused first */
    size_t capacity;
    uint32_t free;
    size_t sweep_at; /* so many titles */
};

/* A thread. */
struct fxl_lane {
    struct fxl_track track;
    struct fxl_mark *stack; /* begins, complete events and instants */
    size_t depth;
    size_t capacity;
    /* Up to this depth a begin is only pushed, and an end only pops. It is 0 unless the stack holds
     * nothing but begins. */
    size_t plain_depth;
    size_t outer_spans;         /* while that is 0: the begins at the bottom of the stack */
    struct fxl_mark early_flow; /* met with nothing to enclose it yet */
    bool has_early_flow;
    bool too_deep; /* then it is no longer followed */
};

/* Counts the async operations of one id and title, apart from the id's innermost. */
struct fxl_covered {
    uint64_t open;
    uint64_t cut; /* already reported, so their own ends need no finding */
};

/* An open flow that only its own process can continue; or the count of an id's, with the latest. */
struct fxl_private_flow {
    struct fxl_origin begin;
    uint64_t count;
};

/* The findings on a thread's slices come first, and those on ids are reported after them. */
enum fxl_mishap {
    MISHAP_LATE_PARENT,
    MISHAP_EARLY_FLOW,
    MISHAP_FLOW_AFTER_CHILD,
    MISHAP_DEEP_SLICE,
    MISHAP_DEEP_OPERATION,
    MISHAP_SHARED_ASYNC_ID,
    MISHAP_OTHER_NAME,
    MISHAP_OUTER_NAME,
    MISHAP_FLOW_ID,
    MISHAP_SHARED_FLOW_ID,
    MISHAP_AMBIGUOUS_FLOW,
    MISHAP_COUNT
};

struct fxl_held_mishap {
    struct fxl_mark mark;
    struct fxl_origin other;
    enum fxl_mishap mishap;
};

/* Start with fxl_replay_start. */
struct fxl_replay {
    struct fxl_order order; /* OFF if no rule needs it, and after it has given up */
    struct fxl_budget budget;
    struct fxl_titles titles;
    struct fxl_tracks lanes;
    struct fxl_id_set operations;
    struct fxl_id_set flows;      /* at most one of each id */
    struct fxl_map private_flows; /* id, process: struct fxl_private_flow */
    struct fxl_map covered;       /* id, label: struct fxl_covered */

    fxl_rule_set rules;
    unsigned release;
    unsigned deepest;   /* the most slices that it nests */
    uint64_t most_held; /* of each mishap; the others are only counted */
    uint64_t mishaps[MISHAP_COUNT];
    struct fxl_held_mishap *held;
    size_t held_count;
    size_t held_capacity;
};

struct fxl_targets;

/* replay.c */
void fxl_replay_start(struct fxl_targets *targets, uint64_t memory_limit);
void fxl_replay_free(struct fxl_targets *targets);
/* Both take the current record, an event. The second is for one whose lane is known,
 * and whose time in nanoseconds is below 2^63. */
void fxl_replay_add(struct fxl_targets *targets);
void fxl_replay_add_at(struct fxl_targets *targets, struct fxl_lane *lane, uint64_t time);
/* Reports, or prepares a second pass and returns false. */
bool fxl_replay_finish(struct fxl_targets *targets);
void fxl_replay_give_up(struct fxl_targets *targets, const char *excuse);

/* Perfetto converts the two halves of a timestamp apart, and rounds each down. */
static inline uint64_t fxl_perfetto_time(uint64_t ticks, uint64_t rate) {
    const uint64_t second = FXT_DEFAULT_TICKS_PER_SECOND;
    if (rate == second) {
        return ticks;
    }
    uint64_t high = ticks >> 32;
    uint64_t low_ns = (ticks & UINT32_MAX) * second / rate;
    uint64_t unit_ns = high ? (second << 32) / rate : 0;
    bool overflows = unit_ns && high > (UINT64_MAX - low_ns) / unit_ns;
    return overflows ? UINT64_MAX : high * unit_ns + low_ns;
}

static inline struct fxl_origin fxl_origin_of_id(const struct fxl_open_id *open) {
    return (struct fxl_origin){open->offset, open->label};
}

static inline void fxl_replay_fail(struct fxl_replay *replay) {
    replay->order.mode = ORDER_FAILED;
}

static inline struct fxl_lane *fxl_lane_at(const struct fxl_replay *replay, size_t position) {
    return (struct fxl_lane *)replay->lanes.items[position];
}

/* Whether a begin only needs pushing, or an end only pops. */
static inline bool fxl_is_plain_step(const struct fxl_lane *lane, bool ends) {
    return lane->depth - ends < lane->plain_depth;
}

/* replay_slices.c and replay_ids.c. Each takes the next event in time order. */
void fxl_replay_start_slice(struct fxl_replay *replay, struct fxl_lane *lane,
                            const struct fxl_mark *slice);
void fxl_replay_end_span(struct fxl_replay *replay, struct fxl_lane *lane, uint64_t now);
void fxl_replay_bind_flow(struct fxl_replay *replay, struct fxl_lane *lane,
                          const struct fxl_mark *flow);
void fxl_replay_async_begin(struct fxl_replay *replay, const struct fxl_mark *begin);
void fxl_replay_async_end(struct fxl_replay *replay, const struct fxl_mark *end);

/* replay_flows.c. A step matters only while there are private flows. */
void fxl_replay_flow_begin(struct fxl_replay *replay, const struct fxl_mark *begin);
void fxl_replay_flow_step_or_end(struct fxl_replay *replay, const struct fxl_mark *mark);

/* replay_titles.c. The label of the current record, or FXL_NO_TITLE without memory. */
fxl_label fxl_find_title(struct fxl_targets *targets, uint64_t category_digest);
void fxl_titles_free(struct fxl_replay *replay);

/* replay_report.c */
void fxl_hold_mishap(struct fxl_replay *replay, enum fxl_mishap mishap, const struct fxl_mark *mark,
                     struct fxl_origin other);
void fxl_report_mishaps(struct fxl_targets *targets);

#endif
