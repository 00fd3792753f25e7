/* The history of each string and thread index, which the parser's tables do not keep. */
#include "targets/state.h"

#include <string.h>

#include "fxt/decode/decode.h"

enum {
    THREAD_KEYS = FXT_MAX_STRING_INDEX + 1 /* where a table's thread indexes start */
};

/* Past every reference, and by a little more, so that each table starts at another slot. */
#define KEYS_PER_TABLE (UINT64_C(0x10000) + 1571)

static void use_table(struct fxl_targets *targets, uint64_t table) {
    targets->table = table;
    targets->first_key = 1 + table * KEYS_PER_TABLE;
}

void fxl_forget_recent_strings(struct fxl_targets *targets) {
    memset(targets->recent_strings, 0, sizeof targets->recent_strings);
}

void fxl_target_rewind_tables(struct fxl_targets *targets) {
    fxl_target_free_tables(targets);
    targets->table_count = 0;
    use_table(targets, 0);
}

void fxl_target_free_tables(struct fxl_targets *targets) {
    fxl_forget_recent_strings(targets);
    fxl_map_free(&targets->providers);
    fxl_map_free(&targets->definitions);
    fxl_map_free(&targets->processes);
    fxl_map_free(&targets->threads);
    fxl_map_free(&targets->counters);
    fxl_arena_free(&targets->counter_arena);
    targets->usual_rate = 0;
}

void *fxl_target_lookup(struct fxl_targets *targets, struct fxl_map *map, uint64_t first,
                        uint64_t second) {
    if (targets->exhausted) {
        return NULL;
    }
    void *value = fxl_map_at(map, first, second);
    if (!value) {
        targets->exhausted = true;
        fxl_target_free_tables(targets);
        fxl_target_give_up(targets, &targets->budget, "names, indexes, ids and time order", NULL);
    }
    return value;
}

static uint64_t digest_text(const struct fxt_string *string) {
    return fxl_mix_bytes(UINT64_MAX, string->text, string->length, FXL_FIXED_MULTIPLIER);
}

static struct fxl_definition *definition_at(struct fxl_targets *targets, unsigned key) {
    return fxl_target_lookup(targets, &targets->definitions, targets->table, key);
}

static struct fxl_definition *if_defined(struct fxl_definition *definition) {
    return definition && definition->defined ? definition : NULL;
}

struct fxl_definition *fxl_string_definition(struct fxl_targets *targets,
                                             const struct fxt_string *string) {
    if (!fxl_is_indexed(string->ref) || string->undefined) {
        return NULL;
    }
    const struct fxl_recent_string *recent = fxl_recent_string(targets, string);
    if (recent) {
        return recent->definition;
    }
    struct fxl_definition *definition = if_defined(definition_at(targets, string->ref));
    if (definition) {
        *fxl_string_slot(targets, string->ref) =
            (struct fxl_recent_string){.key = fxl_string_key(targets, string->ref),
                                       .digest = definition->latest.first,
                                       .definition = definition};
    }
    return definition;
}

struct fxl_definition *fxl_thread_definition(struct fxl_targets *targets,
                                             const struct fxt_thread *thread) {
    bool indexed = thread->ref != 0 && !thread->undefined;
    return indexed ? if_defined(definition_at(targets, THREAD_KEYS + thread->ref)) : NULL;
}

uint64_t fxl_look_up_digest(struct fxl_targets *targets, const struct fxt_string *string) {
    const struct fxl_definition *definition = fxl_string_definition(targets, string);
    return definition ? definition->latest.first : digest_text(string);
}

static void define(struct fxl_targets *targets, unsigned key, struct fxl_pair meaning) {
    struct fxl_definition *definition = definition_at(targets, key);
    if (!definition) {
        return;
    }
    if (!definition->defined) {
        definition->defined = true;
        definition->original = meaning;
        definition->original_offset = targets->record->source.offset;
    }
    definition->latest = meaning;
    definition->cpp_stale = !fxl_pair_equal(definition->original, meaning);
    definition->rust_discarded = !targets->provider_seen;
}

/* Table 0 is the implicit provider's. A declaration starts a new one. */
static void switch_provider(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    uint64_t *table = fxl_target_lookup(targets, &targets->providers, record->source.provider, 0);
    targets->provider_seen = true;
    if (table) {
        bool undeclared = *table == 0 && record->source.provider != 0;
        if (record->kind == FXT_KIND_PROVIDER_INFO || undeclared) {
            *table = ++targets->table_count;
        }
        use_table(targets, *table);
    }
}

void fxl_target_track_tables(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (record->kind == FXT_KIND_PROVIDER_INFO || record->kind == FXT_KIND_PROVIDER_SECTION) {
        switch_provider(targets);
    } else if (record->kind == FXT_KIND_INITIALIZATION) {
        targets->latest_rate = record->source.ticks_per_second;
    } else if (record->kind == FXT_KIND_STRING) {
        fxl_string_slot(targets, record->as.definition.index)->key = 0;
        define(targets, record->as.definition.index,
               (struct fxl_pair){digest_text(&record->name), record->name.length});
    } else if (record->kind == FXT_KIND_THREAD) {
        define(targets, THREAD_KEYS + record->as.definition.index,
               (struct fxl_pair){record->thread.pid, record->thread.tid});
    }
}
