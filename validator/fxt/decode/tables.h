/* What each provider has defined so far: strings, threads, modules and its tick rate. */
#ifndef FXL_FXT_TABLES_H
#define FXL_FXT_TABLES_H

#include <fxtlint/record.h>

#include "core/bytes.h"
#include "core/map.h"

/* The name of the complete event by which Fuchsia's kernel reports lost records. */
#define FXL_DROP_EVENT_NAME "drop_stats"

enum {
    FXL_MAX_PROVIDERS = 65536, /* with the implicit provider 0 */
    FXL_PAGE_STRINGS = 256,
    FXL_STRING_PAGES = (FXT_MAX_STRING_INDEX + 1) / FXL_PAGE_STRINGS
};

struct fxl_string_entry {
    uint64_t defined_at;
    uint16_t length;
    uint16_t kept; /* bytes in `text` */
    char text[];
};

struct fxl_string_page {
    struct fxl_string_entry *entries[FXL_PAGE_STRINGS];
};

/* Pages without a definition are one shared empty page, so a look-up needs no other test. */
struct fxl_string_table {
    const struct fxl_string_page *pages[FXL_STRING_PAGES];
};

struct fxl_thread_entry {
    uint64_t pid;
    uint64_t tid;
    bool defined;
};

struct fxl_provider {
    uint32_t id;
    uint16_t position; /* in the order of first mention */
    bool declared;
    bool initialized;
    bool timed;       /* it has had a record with a timestamp */
    bool dropped;     /* it reported lost records */
    bool was_cleared; /* a provider info record emptied its tables */
    uint64_t declared_at;
    uint64_t first_event_at; /* of the provider events about it */
    uint64_t event_count;
    uint64_t ticks_per_second;
    uint64_t last_safe_tick;
    struct fxl_string_table *strings;
    struct fxl_thread_entry *threads;
    size_t thread_capacity;
    uint8_t *modules; /* one bit for each id */
    size_t module_capacity;
};

struct fxl_tables {
    struct fxl_budget budget;
    bool keep_whole_strings; /* findings alone need only their start */
    bool too_many_providers;
    bool has_drop_event_name; /* or had: few traces do, which spares a look-up for each event */
    uint64_t clearings;       /* how often a provider lost its definitions */
    struct fxl_provider *current;
    const struct fxl_provider *interrupted; /* by the section record in force, or NULL */
    struct fxl_provider **providers;
    size_t provider_count;
    size_t provider_capacity;
    struct fxl_map by_id; /* holds the providers */
    struct fxl_string_table no_strings;
};

/* Functions that return false or NULL met a limit or found no memory. */
bool fxl_tables_open(struct fxl_tables *tables);
void fxl_tables_free(struct fxl_tables *tables);

/* Forgets all but the providers' positions and drops, for a second pass. */
void fxl_tables_rewind(struct fxl_tables *tables);

struct fxl_provider *fxl_find_provider(const struct fxl_tables *tables, uint32_t id);
struct fxl_provider *fxl_ensure_provider(struct fxl_tables *tables, uint32_t id);
void fxl_clear_provider(struct fxl_tables *tables, struct fxl_provider *provider);
void fxl_set_rate(struct fxl_provider *provider, uint64_t ticks_per_second);

/* These define for the current provider. */
bool fxl_define_string(struct fxl_tables *tables, uint16_t index, struct fxt_string text,
                       uint64_t offset);
bool fxl_define_thread(struct fxl_tables *tables, uint16_t index, struct fxt_thread thread);
bool fxl_define_module(struct fxl_tables *tables, uint16_t id);

static inline const struct fxl_string_entry *fxl_find_string(const struct fxl_string_table *table,
                                                             uint64_t index) {
    return table->pages[index / FXL_PAGE_STRINGS]->entries[index % FXL_PAGE_STRINGS];
}

static inline const struct fxl_thread_entry *fxl_find_thread(const struct fxl_provider *provider,
                                                             uint64_t index) {
    return index < provider->thread_capacity && provider->threads[index].defined
               ? &provider->threads[index]
               : NULL;
}

static inline bool fxl_has_module(const struct fxl_provider *provider, uint16_t id) {
    return id / 8U < provider->module_capacity && (provider->modules[id / 8] >> id % 8 & 1);
}

#endif
