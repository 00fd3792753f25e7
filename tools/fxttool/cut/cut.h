/* An excerpt of a trace, made in passes, since a record's partner may be anywhere in the file:
 *
 * 1. survey.c finds the trace's time span and its unit, and with them the window.
 * 2. decide.c gives each record its fate. It does so during the survey, with a guess at the window,
 *    and needs passes of its own only where that falls short.
 * 3. excerpt.c writes the records that are kept.
 *
 * For many parts, parts.c takes the steps 2 and 3 once for each. */
#ifndef TOOLS_FXTTOOL_CUT_H
#define TOOLS_FXTTOOL_CUT_H

#include "common/order.h"
#include "core/map.h"
#include "format/ticks.h"
#include "fxttool/scan.h"
#include "fxttool/times.h"

/* The value of a --category or a --thread. One with commas is followed by its items. */
struct choice {
    const char *text;
    size_t length;
    bool is_list;
    bool is_item;
    bool is_tid;
    uint64_t tid;
    bool found;
};

struct choices {
    struct choice *items;
    size_t count;
};

struct cut_request {
    bool has_to;
    bool absolute;
    uint64_t from_ns;
    uint64_t to_ns;
    uint64_t every_ns; /* 0 for one excerpt */
    uint64_t min_duration_ns;
    struct choices categories;
    struct choices threads;
};

/* A place in the order that pairs events: by time, and then as they are in the file. */
struct moment {
    uint64_t time;
    uint64_t position;
};

/* What the excerpt does with a record. */
enum fate {
    FATE_DROP,
    FATE_KEEP,
    FATE_OPENS, /* a flow event that becomes its flow's begin */
    FATE_CLOSES /* one that becomes its end; or a begin that needs an end made for it */
};

struct window {
    uint64_t from;
    uint64_t to; /* not in the window, if it is bounded; otherwise the trace's last time */
    bool bounded;
};

/* Times are in the excerpt's ticks: the trace's own, or nanoseconds if its rates differ. */
struct cut {
    struct cut_request request;
    struct scan scan;
    struct fxl_budget budget;
    struct fxl_map chosen_tids;
    bool chooses_all;

    /* From the survey. */
    struct time_span span;
    uint64_t rate;
    bool converts;
    bool big_endian;
    bool lost_records;
    uint64_t min_duration;
    struct window window;

    /* From deciding. */
    uint8_t *fates; /* two bits for each record, up to the last that is kept */
    size_t fate_bytes;
    uint64_t last_opening; /* the last position with a time that is not past `from` */

    bool keeps_any; /* of the records that the request selects, in any excerpt so far */
    uint64_t lone_flow_events;
};

/* The survey, and for one excerpt the fates too. */
bool cut_plan(struct cut *cut);
bool cut_write(struct cut *cut);

/* The path that the parts are named after, to be freed; or NULL, with a message. */
char *cut_pattern_of_parts(const struct job *job);

/* The parts are named after the job's output path, and its output gets their names. */
bool cut_write_parts(struct cut *cut);

/* `timeless` counts the records that are in no excerpt. */
void cut_tell_omissions(struct cut *cut, uint64_t timeless);

/* The first tick that is not before this time. */
uint64_t cut_tick_at(uint64_t ns, uint64_t rate);

bool cut_is_chosen(const struct cut *cut, const struct fxt_record *record);

/* Whether --category and --thread let a record with a time through. */
static inline bool cut_chooses(const struct cut *cut, const struct fxt_record *record) {
    return cut->chooses_all || cut_is_chosen(cut, record);
}

/* A record has at most one fate other than FATE_DROP. Returns false without memory. */
bool cut_set_fate(struct cut *cut, uint64_t position, enum fate fate);

/* Says that the budget or the memory ran out, and returns false. */
bool cut_no_memory(struct cut *cut);

/* After the survey: whether the record of this callback is whole and has no error. */
static inline bool cut_can_use(const struct cut *cut, const struct fxt_record *record) {
    return record->source.condition == FXT_SOUND && cut->scan.position < cut->scan.first.count;
}

static inline uint64_t cut_time(const struct cut *cut, const struct fxt_record *record,
                                uint64_t ticks) {
    return cut->converts ? fxl_ticks_to_ns(ticks, record->source.ticks_per_second) : ticks;
}

static inline struct moment cut_moment(const struct cut *cut, const struct fxt_record *record) {
    return (struct moment){cut_time(cut, record, record->timestamp), cut->scan.position};
}

static inline bool cut_is_past(const struct cut *cut, uint64_t time) {
    return cut->window.bounded && time >= cut->window.to;
}

static inline bool cut_overlaps(const struct cut *cut, uint64_t start, uint64_t end) {
    return end >= cut->window.from && !cut_is_past(cut, start);
}

static inline enum fate cut_fate(const struct cut *cut, uint64_t position) {
    return position / 4 < cut->fate_bytes
               ? (enum fate)(cut->fates[position / 4] >> position % 4 * 2 & 3)
               : FATE_DROP;
}

static inline int compare_moments(struct moment a, struct moment b) {
    return a.time != b.time ? compare_numbers(a.time, b.time)
                            : compare_numbers(a.position, b.position);
}

static inline bool is_event_between(const struct fxt_record *record, unsigned first,
                                    unsigned last) {
    return record->kind == FXT_KIND_EVENT && record->as.event.type >= first &&
           record->as.event.type <= last;
}

static inline bool is_async(const struct fxt_record *record) {
    return is_event_between(record, FXT_EVENT_ASYNC_BEGIN, FXT_EVENT_ASYNC_END);
}

static inline bool is_flow(const struct fxt_record *record) {
    return is_event_between(record, FXT_EVENT_FLOW_BEGIN, FXT_EVENT_FLOW_END);
}

static inline bool is_switch(const struct fxt_record *record) {
    return record->kind == FXT_KIND_CONTEXT_SWITCH || record->kind == FXT_KIND_LEGACY_SWITCH;
}

static inline bool is_in_every_excerpt(const struct fxt_record *record) {
    enum fxt_kind kind = record->kind;
    return kind == FXT_KIND_PROVIDER_INFO || kind == FXT_KIND_PROVIDER_EVENT ||
           kind == FXT_KIND_KERNEL_OBJECT || kind == FXT_KIND_USERSPACE_OBJECT ||
           kind == FXT_KIND_PROFILER_MODULE || kind == FXT_KIND_PROFILER_MMAP;
}

/* These have content, but no time that would put them in a window. */
static inline bool is_in_no_excerpt(const struct fxt_record *record) {
    return record->kind == FXT_KIND_BLOB || record->kind == FXT_KIND_BARE_LARGE_BLOB ||
           record->kind == FXT_KIND_UNKNOWN;
}

#endif
