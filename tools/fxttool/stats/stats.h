/* What a trace holds, and where its bytes and its time go. */
#ifndef TOOLS_FXTTOOL_STATS_H
#define TOOLS_FXTTOOL_STATS_H

#include <stdio.h>

#include "core/map.h"
#include "format/kinds.h"
#include "fxttool/times.h"
#include "fxttool/timing/timings.h"

enum breakdown_kind {
    BY_PROVIDER, /* the key is the id */
    BY_THREAD,   /* the key is the pid and the tid */
    BY_KIND,     /* the others' key is the text */
    BY_CATEGORY,
    BY_NAME,
    BREAKDOWN_COUNT
};

struct share {
    uint64_t records;
    uint64_t bytes;
};

struct row {
    struct share share;
    union {
        uint64_t ticks_per_second;   /* of a provider: the last that it had */
        struct timing_labels labels; /* of a name */
        struct timing_thread thread;
    };
};

/* A row with what describes it. The ids are 0 and the texts NULL where they do not apply. */
struct line {
    struct row row;
    uint64_t ids[2];
    struct fxt_bytes name;
    struct fxt_bytes process;
};

struct breakdown {
    struct fxl_map rows;
    struct share other; /* what no line shows: past the memory limit, or past the top */
    struct line *lines; /* after stats_finish: the most bytes first */
    size_t line_count;
};

enum {
    RECENT_THREADS = 1024,
    RECENT_STRINGS = 4096,
    ERA_STEP = 1 << 16 /* above every string reference */
};

/* A row with its key, so that most records need no look-up in a map. A slot is only a guess: the
 * key is compared on each use, so nothing has to be forgotten when a trace redefines an index. */
struct recent_ids {
    struct row *row;
    struct fxl_pair ids;
};

struct recent_text {
    struct row *row;
    struct fxt_bytes text;
};

/* While the era lasts, an index keeps its text, which then need not be compared. */
struct recent_string {
    struct recent_text known;
    uint64_t stamp; /* the era plus the index, when it was last compared; 0 without a row */
};

struct recent_rows {
    uint64_t era; /* grows by ERA_STEP with each record outside a run of events */
    struct recent_ids provider;
    struct recent_ids threads[RECENT_THREADS];
    struct row *kinds[FXL_KIND_COUNT];
    struct row *event_types[UINT8_MAX + 1];
    struct recent_string categories[RECENT_STRINGS];
    struct recent_string names[RECENT_STRINGS];
};

/* The times since the tick rate last changed. They are converted together, which saves divisions.
 */
struct tick_span {
    uint64_t rate; /* 0 before the first */
    uint64_t first;
    uint64_t last;
};

/* Events that directly follow one of their provider and tick rate. They reach the total and the
 * provider's row together, when the run ends. */
struct event_run {
    uint64_t rate; /* 0 after a record that is no readable event */
    struct share share;
};

/* Must stay at one address. */
struct stats {
    struct fxl_budget budget;
    bool incomplete;    /* the budget ran out, so some rows or names are missing */
    struct share total; /* whole after stats_finish; before it, 0 only without records */
    struct event_run run;
    uint64_t errors;
    struct time_span span; /* whole after stats_finish */
    struct tick_span ticks;
    struct breakdown by[BREAKDOWN_COUNT];
    struct fxl_map names;                   /* of providers, processes and threads */
    struct share *current[BREAKDOWN_COUNT]; /* what the latest huge record counts in, or NULL */
    struct timings *timings;                /* NULL if they are not wanted */
    uint64_t top;
    struct recent_rows recent;
};

void stats_start(struct stats *stats, uint64_t memory, struct timings *timings);

/* A fxtlint_record_fn, and the fxtlint_bytes_fn that goes with it. */
bool stats_count(void *context, const struct fxt_record *record);
bool stats_count_rest(void *context, const uint8_t *bytes, size_t length);

/* Makes the lines: at most `top` of each breakdown, or all for 0. False without memory. */
bool stats_finish(struct stats *stats, uint64_t top);
void stats_free(struct stats *stats);

void stats_print_text(const struct stats *stats, FILE *stream, bool bars);
void stats_print_json(const struct stats *stats, FILE *stream);

#endif
