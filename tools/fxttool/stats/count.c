#include "fxttool/stats/stats.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "format/kinds.h"
#include "text/keys.h"

enum {
    PROVIDER_NAME = 0 /* beside FXT_OBJECT_PROCESS and FXT_OBJECT_THREAD */
};

struct name {
    uint8_t *text;
    size_t length;
};

void stats_start(struct stats *stats, uint64_t memory) {
    *stats = (struct stats){.budget.limit = memory};
    stats->names = FXL_MAP_OF(struct name, &stats->budget);
    for (size_t i = 0; i < BREAKDOWN_COUNT; i++) {
        stats->by[i].rows = FXL_MAP_OF(struct row, &stats->budget);
    }
}

static void add_share(struct share *sum, struct share share) {
    sum->records += share.records;
    sum->bytes += share.bytes;
}

/* Only the bytes that have come count: a huge record may be cut short. */
static void count_record(struct stats *stats, struct share *share,
                         const struct fxt_record *record) {
    add_share(share, (struct share){1, record->source.bytes.length});
    stats->current[stats->current_count++] = share;
}

bool stats_count_rest(void *context, const uint8_t *bytes, size_t length) {
    (void)bytes;
    struct stats *stats = context;
    for (size_t i = 0; i < stats->current_count; i++) {
        stats->current[i]->bytes += length;
    }
    return true;
}

/* Once memory has run out, no row is added: it would lack the records that came before. */
static void count_in(struct stats *stats, enum breakdown_kind kind, struct row *row,
                     const struct fxt_record *record) {
    count_record(stats, row ? &row->share : &stats->by[kind].other, record);
    if (row) {
        row->ticks_per_second = record->source.ticks_per_second;
    } else {
        stats->incomplete = true;
    }
}

static void count_by_ids(struct stats *stats, enum breakdown_kind kind, uint64_t first,
                         uint64_t second, const struct fxt_record *record) {
    struct fxl_map *rows = &stats->by[kind].rows;
    count_in(stats, kind,
             stats->incomplete ? fxl_map_find(rows, first, second)
                               : fxl_map_at(rows, first, second),
             record);
}

static void count_by_name(struct stats *stats, enum breakdown_kind kind, const char *name,
                          size_t length, const struct fxt_record *record) {
    struct fxl_map *rows = &stats->by[kind].rows;
    count_in(stats, kind,
             stats->incomplete ? fxl_map_find_bytes(rows, 0, 0, name, length)
                               : fxl_map_at_bytes(rows, 0, 0, name, length),
             record);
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

static void count_content(struct stats *stats, const struct fxt_record *record) {
    unsigned members = fxl_members(record->kind);
    if (members & FXL_HAS_TIMESTAMP) {
        time_span_add(&stats->span, record);
    }
    if (members & FXL_HAS_TIMESTAMP && members & FXL_HAS_THREAD_REF && !record->thread.undefined) {
        count_by_ids(stats, BY_THREAD, record->thread.pid, record->thread.tid, record);
    }
    if (members & FXL_HAS_CATEGORY_REF && !record->category.undefined) {
        count_by_name(stats, BY_CATEGORY, record->category.text, record->category.length, record);
    }
    if (members & (FXL_HAS_CATEGORY_REF | FXL_HAS_PAYLOAD) && !record->name.undefined) {
        count_by_name(stats, BY_NAME, record->name.text, record->name.length, record);
    }
    if (record->kind == FXT_KIND_PROVIDER_INFO) {
        set_name(stats, PROVIDER_NAME, record->as.provider.id, record->name);
    } else if (record->kind == FXT_KIND_KERNEL_OBJECT) {
        uint8_t type = record->as.kernel_object.type;
        if (type == FXT_OBJECT_PROCESS || type == FXT_OBJECT_THREAD) {
            set_name(stats, type, record->as.kernel_object.koid, record->name);
        }
    }
}

bool stats_count(void *context, const struct fxt_record *record) {
    struct stats *stats = context;
    const char *kind = fxt_text_record_type(record)->name;
    stats->current_count = 0;
    count_record(stats, &stats->total, record);
    count_by_name(stats, BY_KIND, kind, strlen(kind), record);
    if (record->kind != FXT_KIND_MAGIC) {
        count_by_ids(stats, BY_PROVIDER, record->source.provider, 0, record);
    }
    if (record->source.condition != FXT_UNREADABLE) {
        count_content(stats, record);
    }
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
