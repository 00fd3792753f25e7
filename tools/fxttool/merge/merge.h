/* One archive of several, made in two rounds:
 *
 * 1. survey.c reads each input for its tick rates and the ids that it uses. threads.c and
 *    operations.c then decide which of those ids must change.
 * 2. archive.c reads each input again, and writes its records. */
#ifndef TOOLS_FXTTOOL_MERGE_H
#define TOOLS_FXTTOOL_MERGE_H

#include "core/map.h"
#include "fxttool/scan.h"

enum id_policy {
    IDS_AUTO,
    IDS_KEEP,
    IDS_SEPARATE
};

/* Async operations and flows each have ids of their own. */
enum operation_kind {
    OPERATION_ASYNC,
    OPERATION_FLOW,
    OPERATION_KINDS
};

/* Of times or of ids, with both ends. All zeros is empty. */
struct range {
    bool known;
    uint64_t first;
    uint64_t last;
};

struct operations {
    struct range ids;
    struct range times;
    bool crosses;   /* one of them goes on in another input */
    uint64_t shift; /* what is added to an id that changes */
};

struct source {
    const char *path;
    struct fxl_input *kept; /* between the rounds, unless opening the path again gives the same */
    uint64_t records;
    bool is_separate;       /* it comes from another run than the inputs before it */
    struct fxl_map new_ids; /* for processes and threads, by the old id; 0 until it is chosen */
    struct range cpus;
    bool has_legacy_switch;
    uint64_t cpu_shift;
    struct operations operations[OPERATION_KINDS];
    struct fxl_map open; /* the operations that it leaves unfinished */
};

/* Times are in nanoseconds. */
struct merge {
    struct job *job;
    enum id_policy policy;
    struct fxl_budget budget;
    struct source *sources;
    size_t count;
    bool has_records;
    uint64_t errors;
    uint64_t rate; /* of all records with a time; 0 before the first */
    bool converts; /* their rates differ */

    struct fxl_arena arena;
    struct fxl_map lanes; /* threads, counters and CPUs, with the times at which they are used */
    struct fxl_map ids;   /* of processes and threads */
    struct lane *lanes_in_use;
    struct id_use *ids_in_use; /* both by the input that is being surveyed */

    struct fxl_map unfinished; /* the operations that any input leaves so */
};

/* A function of these two that fails has printed why. */
bool merge_survey(struct merge *merge);
bool merge_write(struct merge *merge);

/* Says that the budget or the memory ran out, and returns false. */
bool merge_no_memory(struct merge *merge);

/* threads.c and operations.c. Those that return false have run out of memory. They take the sound
 * records of each input, then its end, and at last decide. */

void threads_start(struct merge *merge);
bool threads_take(struct merge *merge, struct source *source, const struct fxt_record *record,
                  struct range times);
bool threads_end_input(struct merge *merge, struct source *source);
bool threads_decide(struct merge *merge);

/* Changes the ids in a record, whose arguments are these. */
void threads_renumber(const struct source *source, struct fxt_record *record,
                      struct fxt_argument *arguments);

void operations_start(struct merge *merge);
bool operations_take(struct source *source, const struct fxt_record *record, struct range times);

/* A step that is written after its operation's end looks like one of another input's operation. If
 * the input has such steps, its records are taken again before its end. */
bool operations_need_again(const struct source *source);
void operations_take_again(struct source *source, const struct fxt_record *record);

bool operations_end_input(struct merge *merge, struct source *source);
void operations_decide(struct merge *merge);

/* Returns whether the record has an id that it changed. */
bool operations_renumber(const struct merge *merge, const struct source *source,
                         struct fxt_record *record);

static inline struct range range_at(uint64_t point) {
    return (struct range){true, point, point};
}

static inline void range_add(struct range *range, struct range more) {
    if (more.known) {
        range->first = range->known && range->first < more.first ? range->first : more.first;
        range->last = range->last > more.last ? range->last : more.last;
        range->known = true;
    }
}

/* One that starts where an earlier input's stops goes on from it, as the parts of a trace do. */
static inline bool times_clash(struct range earlier, struct range later) {
    return earlier.known && later.known && later.first < earlier.last &&
           later.last >= earlier.first;
}

static inline bool ranges_meet(struct range a, struct range b) {
    return a.known && b.known && a.first <= b.last && b.first <= a.last;
}

#endif
