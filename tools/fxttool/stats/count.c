#include "fxttool/stats/stats.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "core/compiler.h"
#include "format/kinds.h"
#include "fxttool/timing/add.h"
#include "text/keys.h"

enum {
    PROVIDER_NAME = 0 /* beside FXT_OBJECT_PROCESS and FXT_OBJECT_THREAD */
};

struct name {
    uint8_t *text;
    size_t length;
};

void stats_start(struct stats *stats, uint64_t memory, struct timings *timings) {
    memset(stats, 0, sizeof *stats);
    stats->timings = timings;
    stats->recent.era = ERA_STEP;
    stats->budget.limit = memory;
    stats->names = FXL_MAP_OF(struct name, &stats->budget);
    for (size_t i = 0; i < BREAKDOWN_COUNT; i++) {
        stats->by[i].rows = FXL_MAP_OF(struct row, &stats->budget);
    }
}

static void add_share(struct share *sum, struct share share) {
    sum->records += share.records;
    sum->bytes += share.bytes;
}

bool stats_count_rest(void *context, const uint8_t *bytes, size_t length) {
    (void)bytes;
    struct stats *stats = context;
    stats->total.bytes += length;
    for (size_t i = 0; i < BREAKDOWN_COUNT; i++) {
        if (stats->current[i]) {
            stats->current[i]->bytes += length;
        }
    }
    return true;
}

/* Once memory has run out, no row is added: it would lack the records that came before. */
static FXL_NEVER_INLINE struct row *row_of(struct stats *stats, enum breakdown_kind kind,
                                           struct fxl_pair ids, struct fxt_bytes text) {
    struct fxl_map *rows = &stats->by[kind].rows;
    struct row *row = stats->incomplete
                          ? fxl_map_find_bytes(rows, ids.first, ids.second, text.data, text.length)
                          : fxl_map_at_bytes(rows, ids.first, ids.second, text.data, text.length);
    stats->incomplete |= !row;
    return row;
}

/* A record being counted. */
struct entry {
    struct share share;
    bool has_rest;
};

static FXL_ALWAYS_INLINE void count_in_share(struct stats *stats, enum breakdown_kind kind,
                                             struct share *sum, struct entry entry) {
    add_share(sum, entry.share);
    if (entry.has_rest) {
        stats->current[kind] = sum;
    }
}

static FXL_ALWAYS_INLINE void count_in(struct stats *stats, enum breakdown_kind kind,
                                       struct row *row, struct entry entry) {
    count_in_share(stats, kind, FXL_LIKELY(row) ? &row->share : &stats->by[kind].other, entry);
}

static FXL_NEVER_INLINE void look_up_ids(struct stats *stats, enum breakdown_kind kind,
                                         struct recent_ids *recent, uint64_t first,
                                         uint64_t second) {
    recent->ids = (struct fxl_pair){first, second};
    recent->row = row_of(stats, kind, recent->ids, (struct fxt_bytes){0});
}

static FXL_ALWAYS_INLINE struct row *count_by_ids(struct stats *stats, enum breakdown_kind kind,
                                                  struct recent_ids *recent, struct fxl_pair ids,
                                                  struct entry entry) {
    if (FXL_UNLIKELY(!recent->row || !fxl_pair_equal(recent->ids, ids))) {
        look_up_ids(stats, kind, recent, ids.first, ids.second);
    }
    count_in(stats, kind, recent->row, entry);
    return recent->row;
}

static FXL_NEVER_INLINE void compare_string(struct stats *stats, enum breakdown_kind kind,
                                            struct recent_string *recent,
                                            const struct fxt_string *string) {
    struct recent_text *known = &recent->known;
    if (!known->row || known->text.length != string->length ||
        (string->length > 0 && memcmp(known->text.data, string->text, string->length) != 0)) {
        struct fxt_bytes text = {(const uint8_t *)string->text, string->length};
        known->row = row_of(stats, kind, (struct fxl_pair){0}, text);
        if (known->row) {
            known->text = fxl_map_bytes(&stats->by[kind].rows, known->row);
        }
    }
    bool is_index = string->ref != 0 && !(string->ref & FXT_INLINE_STRING);
    recent->stamp = is_index && known->row ? stats->recent.era + string->ref : 0;
}

/* Texts of one length mostly differ in one of these bytes. */
static FXL_ALWAYS_INLINE size_t inline_slot(const struct fxt_string *string) {
    const uint8_t *text = (const uint8_t *)string->text;
    size_t length = string->length;
    size_t sum = (size_t)text[0] * 9 + text[length / 2];
    return ((sum * 9 + text[length - 1]) * 33 + length) % RECENT_STRINGS;
}

static FXL_ALWAYS_INLINE struct row *count_by_string(struct stats *stats, enum breakdown_kind kind,
                                                     struct recent_string *slots,
                                                     const struct fxt_string *string,
                                                     struct entry entry) {
    struct recent_string *recent = &slots[string->ref % RECENT_STRINGS];
    if (FXL_LIKELY(recent->stamp == stats->recent.era + string->ref)) {
        count_in_share(stats, kind, &recent->known.row->share, entry);
        return recent->known.row;
    }
    if (string->ref & FXT_INLINE_STRING && string->length > 0) {
        recent = &slots[inline_slot(string)];
    }
    compare_string(stats, kind, recent, string);
    count_in(stats, kind, recent->known.row, entry);
    return recent->known.row;
}

static FXL_ALWAYS_INLINE void count_by_kind(struct stats *stats, const struct fxt_record *record,
                                            bool is_event, struct entry entry) {
    struct row **row = is_event ? &stats->recent.event_types[record->as.event.type]
                                : &stats->recent.kinds[record->kind];
    if (FXL_UNLIKELY(!*row)) {
        const char *name = fxt_text_record_type(record)->name;
        *row = row_of(stats, BY_KIND, (struct fxl_pair){0},
                      (struct fxt_bytes){(const uint8_t *)name, strlen(name)});
    }
    count_in(stats, BY_KIND, *row, entry);
}

static void set_name(struct stats *stats, uint64_t type, uint64_t id, struct fxt_string given) {
    struct name *name = fxl_map_at(&stats->names, type, id);
    if (name) {
        fxl_release(&stats->budget, name->text, name->length + 1);
        *name = (struct name){fxl_allocate(&stats->budget, given.length + 1), given.length};
    }
    if (!name || !name->text) {
        stats->incomplete = true;
    } else if (given.length > 0) {
        memcpy(name->text, given.text, given.length);
    }
}

static struct fxt_bytes name_of(const struct stats *stats, uint64_t type, uint64_t id) {
    const struct name *name = fxl_map_find(&stats->names, type, id);
    return name && name->text ? (struct fxt_bytes){name->text, name->length}
                              : (struct fxt_bytes){NULL, 0};
}

static void convert_ticks(struct stats *stats) {
    const struct tick_span *ticks = &stats->ticks;
    if (ticks->rate) {
        time_span_add_ticks(&stats->span, ticks->first, ticks->last, ticks->rate);
    }
}

static void follow_rate(struct stats *stats, uint64_t rate) {
    if (stats->ticks.rate != rate) {
        convert_ticks(stats);
        stats->ticks = (struct tick_span){rate, UINT64_MAX, 0};
    }
}

static FXL_ALWAYS_INLINE void count_time(struct stats *stats, const struct fxt_record *record) {
    struct tick_span *ticks = &stats->ticks;
    uint64_t last = record_last_tick(record);
    ticks->first = record->timestamp < ticks->first ? record->timestamp : ticks->first;
    ticks->last = last > ticks->last ? last : ticks->last;
}

static FXL_ALWAYS_INLINE void count_content(struct stats *stats, const struct fxt_record *record,
                                            bool is_event, struct entry entry) {
    unsigned members = is_event ? FXL_HAS_TIMESTAMP | FXL_HAS_THREAD_REF | FXL_HAS_CATEGORY_REF
                                : fxl_members(record->kind);
    if (members & FXL_HAS_TIMESTAMP) {
        count_time(stats, record);
    }
    struct row *thread = NULL;
    if (members & FXL_HAS_TIMESTAMP && members & FXL_HAS_THREAD_REF && !record->thread.undefined) {
        thread = count_by_ids(stats, BY_THREAD,
                              &stats->recent.threads[record->thread.tid % RECENT_THREADS],
                              (struct fxl_pair){record->thread.pid, record->thread.tid}, entry);
    }
    if (members & FXL_HAS_CATEGORY_REF && !record->category.undefined) {
        count_by_string(stats, BY_CATEGORY, stats->recent.categories, &record->category, entry);
    }
    struct row *name = NULL;
    if (members & (FXL_HAS_CATEGORY_REF | FXL_HAS_PAYLOAD) && !record->name.undefined) {
        name = count_by_string(stats, BY_NAME, stats->recent.names, &record->name, entry);
    }
    if (is_event) {
        if (stats->timings) {
            timings_add(stats->timings, record, name ? &name->labels : NULL,
                        thread ? &thread->thread : NULL);
        }
    } else if (record->kind == FXT_KIND_PROVIDER_INFO) {
        set_name(stats, PROVIDER_NAME, record->as.provider.id, record->name);
    } else if (record->kind == FXT_KIND_KERNEL_OBJECT) {
        uint8_t type = record->as.kernel_object.type;
        if (type == FXT_OBJECT_PROCESS || type == FXT_OBJECT_THREAD) {
            set_name(stats, type, record->as.kernel_object.koid, record->name);
        }
    }
}

static void end_run(struct stats *stats) {
    add_share(&stats->total, stats->run.share);
    count_in(stats, BY_PROVIDER, stats->recent.provider.row,
             (struct entry){stats->run.share, false});
    stats->run = (struct event_run){0};
}

/* Only the bytes that have come count: a huge record may be cut short. */
static FXL_NEVER_INLINE bool count_outside_run(struct stats *stats,
                                               const struct fxt_record *record) {
    bool is_event = record->kind == FXT_KIND_EVENT;
    struct entry entry = {{1, record->source.bytes.length},
                          record->source.bytes.length < record->source.size};
    end_run(stats);
    if (entry.has_rest) {
        memset((void *)stats->current, 0, sizeof stats->current);
    }
    add_share(&stats->total, entry.share);
    count_by_kind(stats, record, is_event, entry);
    if (record->kind != FXT_KIND_MAGIC) {
        stats->recent.era += ERA_STEP;
        struct row *provider = count_by_ids(stats, BY_PROVIDER, &stats->recent.provider,
                                            (struct fxl_pair){record->source.provider, 0}, entry);
        if (provider) {
            provider->ticks_per_second = record->source.ticks_per_second;
        }
    }
    if (record->source.condition != FXT_UNREADABLE) {
        if (fxl_members(record->kind) & FXL_HAS_TIMESTAMP) {
            follow_rate(stats, record->source.ticks_per_second);
        }
        count_content(stats, record, is_event, entry);
        stats->run.rate = is_event ? record->source.ticks_per_second : 0;
    }
    return true;
}

bool stats_count(void *context, const struct fxt_record *record) {
    struct stats *stats = context;
    if (FXL_UNLIKELY(record->kind != FXT_KIND_EVENT ||
                     record->source.ticks_per_second != stats->run.rate ||
                     record->source.provider != stats->recent.provider.ids.first ||
                     record->source.condition == FXT_UNREADABLE)) {
        return count_outside_run(stats, record);
    }
    /* An event is never too large to hold. */
    struct entry entry = {{1, record->source.bytes.length}, false};
    add_share(&stats->run.share, entry.share);
    count_by_kind(stats, record, true, entry);
    count_content(stats, record, true, entry);
    return true;
}

static struct line describe(const struct stats *stats, enum breakdown_kind kind,
                            const struct row *row) {
    struct fxl_pair ids = fxl_map_words(row);
    struct line line = {.row = *row,
                        .ids = {ids.first, ids.second},
                        .name = fxl_map_bytes(&stats->by[kind].rows, row)};
    if (kind == BY_PROVIDER) {
        line.name = name_of(stats, PROVIDER_NAME, line.ids[0]);
    } else if (kind == BY_THREAD) {
        line.process = name_of(stats, FXT_OBJECT_PROCESS, line.ids[0]);
        line.name = name_of(stats, FXT_OBJECT_THREAD, line.ids[1]);
    }
    return line;
}

static int most_bytes_first(const void *left, const void *right) {
    const struct line *a = left;
    const struct line *b = right;
    int order = compare_numbers(b->row.share.bytes, a->row.share.bytes);
    order = order != 0 ? order : compare_numbers(a->ids[0], b->ids[0]);
    order = order != 0 ? order : compare_numbers(a->ids[1], b->ids[1]);
    return order != 0 ? order : compare_bytes(a->name, b->name);
}

bool stats_finish(struct stats *stats, uint64_t top) {
    stats->top = top;
    end_run(stats);
    convert_ticks(stats);
    for (enum breakdown_kind kind = 0; kind < BREAKDOWN_COUNT; kind++) {
        struct breakdown *by = &stats->by[kind];
        by->lines = calloc(by->rows.count + 1, sizeof *by->lines);
        if (!by->lines) {
            return false;
        }
        for (const struct row *row = NULL; (row = fxl_map_next(&by->rows, row));) {
            by->lines[by->line_count++] = describe(stats, kind, row);
        }
        qsort(by->lines, by->line_count, sizeof *by->lines, most_bytes_first);
        while (top > 0 && by->line_count > top) {
            add_share(&by->other, by->lines[--by->line_count].row.share);
        }
    }
    return true;
}

void stats_free(struct stats *stats) {
    for (struct name *name = NULL; (name = fxl_map_next(&stats->names, name));) {
        fxl_release(&stats->budget, name->text, name->length + 1);
    }
    fxl_map_free(&stats->names);
    for (size_t i = 0; i < BREAKDOWN_COUNT; i++) {
        fxl_map_free(&stats->by[i].rows);
        free(stats->by[i].lines);
    }
}
