/* What a trace holds, and where its bytes go. */
#ifndef TOOLS_FXTTOOL_STATS_H
#define TOOLS_FXTTOOL_STATS_H

#include <stdio.h>

#include "core/map.h"
#include "fxttool/times.h"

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
    uint64_t ticks_per_second; /* of a provider: the last that it had */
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
    RECENT_KINDS = 64,
    RECENT_THREADS = 1024,
    RECENT_STRINGS = 4096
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

struct recent_rows {
    struct recent_ids provider;
    struct recent_ids threads[RECENT_THREADS];
    struct recent_text kinds[RECENT_KINDS];
    struct recent_text categories[RECENT_STRINGS];
    struct recent_text names[RECENT_STRINGS];
};

/* The times since the tick rate last changed. They are converted together, which saves divisions.
 */
struct tick_span {
    uint64_t rate; /* 0 before the first */
    uint64_t first;
    uint64_t last;
};

/* Must stay at one address. */
struct stats {
    struct fxl_budget budget;
    bool incomplete; /* the budget ran out, so some rows or names are missing */
    struct share total;
    uint64_t errors;
    struct time_span span; /* whole after stats_finish */
    struct tick_span ticks;
    struct breakdown by[BREAKDOWN_COUNT];
    struct fxl_map names;                   /* of providers, processes and threads */
    struct share *current[BREAKDOWN_COUNT]; /* what the latest huge record counts in, or NULL */
    struct recent_rows recent;
};

void stats_start(struct stats *stats, uint64_t memory);

/* A fxtlint_record_fn, and the fxtlint_bytes_fn that goes with it. */
bool stats_count(void *context, const struct fxt_record *record);
bool stats_count_rest(void *context, const uint8_t *bytes, size_t length);

/* Makes the lines: at most `top` of each breakdown, or all for 0. False without memory. */
bool stats_finish(struct stats *stats, uint64_t top);
void stats_free(struct stats *stats);

void stats_print_text(const struct stats *stats, FILE *stream, bool bars);
void stats_print_json(const struct stats *stats, FILE *stream);

#endif
