/* Perfetto's rules that depend on time order. Like Perfetto, they collect every event, sort by
 * nanosecond with ties in file order, and only then pair them. */
#ifndef FXL_TARGETS_ORDER_H
#define FXL_TARGETS_ORDER_H

#include "core/map.h"
#include "fxt/timeline/add.h"
#include "targets/rules.h"

enum {
    FXL_PERFETTO_DEPTH = 255
};

/* A category with a name. A mark's label is the position of one. */
struct fxl_title {
    size_t length;
    char start[FXL_QUOTED_BYTES]; /* of the name */
};

/* A thread. A mark's track is the position of one. */
struct fxl_lane {
    struct fxl_pair ids;
    const struct fxl_mark **stack; /* begins, complete events and instants */
    size_t depth;
    size_t capacity;
    const struct fxl_mark *early_flow; /* met with nothing to enclose it yet */
    bool too_deep;
};

struct fxl_replay {
    struct fxl_budget budget;
    bool failed;
    struct fxl_marks marks;
    struct fxl_map title_positions; /* both hold a position plus 1 */
    struct fxl_map lane_positions;
    struct fxl_title *titles;
    size_t title_count;
    size_t title_capacity;
    struct fxl_lane *lanes;
    size_t lane_count;
    size_t lane_capacity;
};

struct fxl_targets;

void fxl_replay_start(struct fxl_replay *order, uint64_t memory_limit);
void fxl_replay_free(struct fxl_replay *order);
void fxl_replay_add(struct fxl_targets *targets);
void fxl_replay_finish(struct fxl_targets *targets);

/* A finding on `mark`. Its message is `before`, the name and place of `other`, and `after`. */
void fxl_replay_warn(struct fxl_targets *targets, enum fxl_target_rule rule,
                     const struct fxl_mark *mark, const char *before, const struct fxl_mark *other,
                     const char *after);

void fxl_replay_warn_of_depth(struct fxl_targets *targets, const struct fxl_mark *mark,
                              const struct fxl_mark *parent);

/* Both go through the sorted marks, and return false without memory. */
bool fxl_replay_slices(struct fxl_targets *targets);
bool fxl_replay_ids(struct fxl_targets *targets);

/* Perfetto converts the two halves of a timestamp apart, and rounds each down. */
uint64_t fxl_perfetto_time(uint64_t ticks, uint64_t rate);

#endif
