#include "fxt/decode/tables.h"

#include <string.h>

#include "core/text.h"
#include "format/ticks.h"

static const struct fxl_string_page empty_page;

bool fxl_tables_open(struct fxl_tables *tables) {
    for (size_t page = 0; page < FXL_STRING_PAGES; page++) {
        tables->no_strings.pages[page] = &empty_page;
    }
    tables->by_id = FXL_MAP_OF(struct fxl_provider, &tables->budget);
    tables->current = fxl_ensure_provider(tables, 0);
    return tables->current != NULL;
}

struct fxl_provider *fxl_find_provider(const struct fxl_tables *tables, uint32_t id) {
    return fxl_map_find(&tables->by_id, id, 0);
}

struct fxl_provider *fxl_ensure_provider(struct fxl_tables *tables, uint32_t id) {
    struct fxl_provider *provider = fxl_find_provider(tables, id);
    if (provider) {
        return provider;
    }
    if (tables->provider_count == FXL_MAX_PROVIDERS) {
        tables->too_many_providers = true;
        return NULL;
    }
    struct fxl_provider **providers =
        fxl_grow(&tables->budget, tables->providers, &tables->provider_capacity,
                 tables->provider_count + 1, sizeof(struct fxl_provider *));
    if (providers) {
        tables->providers = providers;
        provider = fxl_map_at(&tables->by_id, id, 0);
    }
    if (provider) {
        provider->id = id;
        provider->position = (uint16_t)tables->provider_count;
        provider->strings = &tables->no_strings;
        fxl_set_rate(provider, FXT_DEFAULT_TICKS_PER_SECOND);
        tables->providers[tables->provider_count++] = provider;
    }
    return provider;
}

void fxl_set_rate(struct fxl_provider *provider, uint64_t ticks_per_second) {
    provider->ticks_per_second = ticks_per_second;
    provider->last_safe_tick = fxl_last_safe_tick(ticks_per_second);
}

/* NULL for the shared empty page, the only one that is really const. */
static struct fxl_string_page *own_page(const struct fxl_string_table *table, size_t page) {
    return table->pages[page] == &empty_page ? NULL : (struct fxl_string_page *)table->pages[page];
}

static void release_entry(struct fxl_tables *tables, struct fxl_string_entry *entry) {
    if (entry) {
        fxl_release(&tables->budget, entry, sizeof *entry + entry->kept);
    }
}

static void release_strings(struct fxl_tables *tables, struct fxl_string_table *table) {
    for (size_t number = 0; number < FXL_STRING_PAGES; number++) {
        struct fxl_string_page *page = own_page(table, number);
        for (size_t i = 0; page && i < FXL_PAGE_STRINGS; i++) {
            release_entry(tables, page->entries[i]);
        }
        fxl_release(&tables->budget, page, sizeof *page);
    }
    fxl_release(&tables->budget, table, sizeof *table);
}

void fxl_clear_provider(struct fxl_tables *tables, struct fxl_provider *provider) {
    tables->clearings++;
    provider->was_cleared |= provider->strings != &tables->no_strings || provider->thread_capacity;
    if (provider->strings != &tables->no_strings) {
        release_strings(tables, provider->strings);
    }
    fxl_release(&tables->budget, provider->threads,
                provider->thread_capacity * sizeof *provider->threads);
    fxl_release(&tables->budget, provider->modules, provider->module_capacity);
    provider->strings = &tables->no_strings;
    provider->threads = NULL;
    provider->thread_capacity = 0;
    provider->modules = NULL;
    provider->module_capacity = 0;
}

void fxl_tables_rewind(struct fxl_tables *tables) {
    for (size_t i = 0; i < tables->provider_count; i++) {
        struct fxl_provider *provider = tables->providers[i];
        fxl_clear_provider(tables, provider);
        *provider = (struct fxl_provider){.id = provider->id,
                                          .position = provider->position,
                                          .dropped = provider->dropped,
                                          .strings = provider->strings};
        fxl_set_rate(provider, FXT_DEFAULT_TICKS_PER_SECOND);
    }
    tables->current = tables->providers[0];
}

void fxl_tables_free(struct fxl_tables *tables) {
    for (size_t i = 0; i < tables->provider_count; i++) {
        fxl_clear_provider(tables, tables->providers[i]);
    }
    fxl_release(&tables->budget, tables->providers,
                tables->provider_capacity * sizeof(struct fxl_provider *));
    fxl_map_free(&tables->by_id);
}

static struct fxl_string_page *ensure_page(struct fxl_tables *tables, size_t number) {
    struct fxl_provider *provider = tables->current;
    if (provider->strings == &tables->no_strings) {
        struct fxl_string_table *table = fxl_allocate(&tables->budget, sizeof *table);
        if (!table) {
            return NULL;
        }
        *table = tables->no_strings;
        provider->strings = table;
    }
    struct fxl_string_page *page = own_page(provider->strings, number);
    if (!page) {
        page = fxl_allocate(&tables->budget, sizeof *page);
        provider->strings->pages[number] = page ? page : &empty_page;
    }
    return page;
}

bool fxl_define_string(struct fxl_tables *tables, uint16_t index, struct fxt_string text,
                       uint64_t offset) {
    size_t kept = tables->keep_whole_strings || text.length < FXL_QUOTED_BYTES ? text.length
                                                                               : FXL_QUOTED_BYTES;
    struct fxl_string_page *page = ensure_page(tables, index / FXL_PAGE_STRINGS);
    struct fxl_string_entry *entry =
        page ? fxl_allocate(&tables->budget, sizeof *entry + kept) : NULL;
    if (!entry) {
        return false;
    }
    entry->defined_at = offset;
    entry->length = (uint16_t)text.length;
    entry->kept = (uint16_t)kept;
    memcpy(entry->text, text.text, kept);
    release_entry(tables, page->entries[index % FXL_PAGE_STRINGS]);
    page->entries[index % FXL_PAGE_STRINGS] = entry;
    tables->has_drop_event_name |= fxl_text_is(text.text, text.length, FXL_DROP_EVENT_NAME);
    return true;
}

static void *grow_zeroed(struct fxl_tables *tables, void *items, size_t *capacity, size_t count,
                         size_t item_size) {
    size_t before = *capacity;
    uint8_t *grown = fxl_grow(&tables->budget, items, capacity, count, item_size);
    if (grown) {
        memset(grown + before * item_size, 0, (*capacity - before) * item_size);
    }
    return grown;
}

bool fxl_define_thread(struct fxl_tables *tables, uint16_t index, struct fxt_thread thread) {
    struct fxl_provider *provider = tables->current;
    struct fxl_thread_entry *threads = grow_zeroed(
        tables, provider->threads, &provider->thread_capacity, (size_t)index + 1, sizeof *threads);
    if (threads) {
        provider->threads = threads;
        threads[index] = (struct fxl_thread_entry){thread.pid, thread.tid, true};
    }
    return threads != NULL;
}

bool fxl_define_module(struct fxl_tables *tables, uint16_t id) {
    struct fxl_provider *provider = tables->current;
    uint8_t *modules =
        grow_zeroed(tables, provider->modules, &provider->module_capacity, (size_t)id / 8 + 1, 1);
    if (modules) {
        provider->modules = modules;
        modules[id / 8] |= (uint8_t)(1U << id % 8);
    }
    return modules != NULL;
}
