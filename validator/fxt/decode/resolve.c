#include "fxt/decode/checks.h"

static void resolve_string(struct fxl_decoded *decoded, const struct fxl_byte_run *byte_run,
                           const struct fxl_provider *provider) {
    struct fxt_string *string = byte_run->string;
    const struct fxl_string_entry *entry = fxl_find_string(provider->strings, string->ref);
    string->undefined = !entry;
    if (entry) {
        string->text = entry->text;
        string->length = entry->length;
    } else if (!decoded->overrun) {
        fxl_add_fault(decoded, RULE_UNDEFINED_STRING, byte_run->place, 0, string->ref)->byte_run =
            byte_run;
    }
}

static void resolve_thread(struct fxl_decoded *decoded, const struct fxl_thread_use *use,
                           const struct fxl_provider *provider) {
    struct fxt_thread *thread = use->thread;
    const struct fxl_thread_entry *entry = fxl_find_thread(provider, thread->ref);
    thread->undefined = !entry;
    if (entry) {
        thread->pid = entry->pid;
        thread->tid = entry->tid;
    } else if (!decoded->overrun) {
        fxl_add_fault(decoded, RULE_UNDEFINED_THREAD, use->place, 0, thread->ref);
    }
}

void fxl_resolve(struct fxl_decoded *decoded, const struct fxl_provider *provider) {
    for (size_t i = 0; i < decoded->thread_count; i++) {
        if (decoded->threads[i].thread->ref != 0) {
            resolve_thread(decoded, &decoded->threads[i], provider);
        }
    }
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        const struct fxl_byte_run *byte_run = &decoded->byte_runs[i];
        if (byte_run->string && fxl_is_indexed(byte_run->string->ref)) {
            resolve_string(decoded, byte_run, provider);
        }
    }
}

static void check_time(struct fxl_decoded *decoded, const struct fxl_provider *provider) {
    const struct fxt_record *record = &decoded->record;
    struct fxl_place place =
        fxl_number_place(decoded->timestamp_word, record->timestamp, "timestamp");
    if (record->timestamp <= provider->last_safe_tick && record->kind == FXT_KIND_EVENT) {
        place = fxl_number_place(decoded->content_words - 1, record->as.event.end, "end time");
    }
    if (place.value > provider->last_safe_tick) {
        fxl_add_fault(decoded, RULE_TIME_OVERFLOW, place, provider->last_safe_tick, place.value);
    }
    if (provider->timed) {
        return;
    }
    place = fxl_header_place(decoded, FXT_F_WORD, "record");
    place.bits = 0;
    if (!provider->declared && provider->id == 0) {
        fxl_add_fault(decoded, RULE_NO_PROVIDER, place, 0, 0);
    }
    if (!provider->initialized) {
        fxl_add_fault(decoded, RULE_NO_INITIALIZATION, place, 0, provider->id);
    }
}

static void check_declaration(struct fxl_decoded *decoded, const struct fxl_tables *tables) {
    uint32_t id = decoded->record.as.provider.id;
    const struct fxl_provider *provider = fxl_find_provider(tables, id);
    bool declared = provider && provider->declared;
    struct fxl_place place = fxl_header_place(decoded, FXT_F_PROVIDER_ID, "provider id");
    if (decoded->record.kind == FXT_KIND_PROVIDER_INFO && declared) {
        fxl_add_fault(decoded, RULE_REDECLARED_PROVIDER, place, provider->declared_at, id);
    } else if (decoded->record.kind == FXT_KIND_PROVIDER_SECTION && !declared && id != 0) {
        fxl_add_fault(decoded, RULE_UNDECLARED_PROVIDER, place, 0, id);
    }
}

void fxl_check_order(struct fxl_decoded *decoded, const struct fxl_tables *tables) {
    const struct fxt_record *record = &decoded->record;
    const struct fxl_provider *provider = tables->current;
    if (decoded->overrun) {
        return;
    }
    if (decoded->timed) {
        check_time(decoded, provider);
    }
    if (record->kind == FXT_KIND_PROVIDER_INFO || record->kind == FXT_KIND_PROVIDER_SECTION) {
        check_declaration(decoded, tables);
    } else if (record->kind == FXT_KIND_MAGIC && record->source.offset != 0 &&
               !decoded->has_error) {
        fxl_add_fault(decoded, RULE_REPEATED_MAGIC,
                      fxl_header_place(decoded, FXT_F_MAGIC_NUMBER, "record"), 0, 0);
    } else if (record->kind == FXT_KIND_INITIALIZATION) {
        uint64_t rate = record->as.initialization.ticks_per_second;
        if (provider->timed && rate != 0 && rate != provider->ticks_per_second) {
            fxl_add_fault(decoded, RULE_LATE_INITIALIZATION, fxl_number_place(1, rate, "tick rate"),
                          provider->ticks_per_second, rate);
        }
    } else if (record->kind == FXT_KIND_PROFILER_MMAP &&
               !fxl_has_module(provider, record->as.mmap.module_id)) {
        fxl_add_fault(decoded, RULE_UNDEFINED_MODULE,
                      fxl_header_place(decoded, FXT_F_MODULE_ID, "module id"), 0,
                      record->as.mmap.module_id);
    }
}

static void declare(struct fxl_tables *tables, struct fxl_provider *provider, uint64_t offset) {
    /* The main readers start afresh here, even for the implicit provider 0. */
    fxl_clear_provider(tables, provider);
    if (provider->declared) {
        fxl_set_rate(provider, FXT_DEFAULT_TICKS_PER_SECOND);
        provider->initialized = false;
    }
    provider->timed = false;
    provider->declared = true;
    provider->declared_at = offset;
}

static bool apply_provider(const struct fxt_record *record, struct fxl_tables *tables) {
    struct fxl_provider *provider = fxl_ensure_provider(tables, record->as.provider.id);
    if (!provider) {
        return false;
    }
    if (record->kind != FXT_KIND_PROVIDER_EVENT) {
        tables->interrupted = record->kind == FXT_KIND_PROVIDER_SECTION ? tables->current : NULL;
        tables->current = provider;
    } else if (provider->event_count++ == 0) {
        provider->first_event_at = record->source.offset;
    }
    if (record->kind == FXT_KIND_PROVIDER_INFO) {
        declare(tables, provider, record->source.offset);
    }
    return true;
}

bool fxl_changes_tables(enum fxt_kind kind) {
    return kind == FXT_KIND_PROVIDER_INFO || kind == FXT_KIND_PROVIDER_SECTION ||
           kind == FXT_KIND_INITIALIZATION || kind == FXT_KIND_STRING || kind == FXT_KIND_THREAD ||
           kind == FXT_KIND_PROFILER_MODULE;
}

/* A definition that overruns still takes its index, so that its uses are not reported too. */
bool fxl_apply(const struct fxl_decoded *decoded, struct fxl_tables *tables) {
    const struct fxt_record *record = &decoded->record;
    struct fxl_provider *provider = tables->current;
    provider->timed |= decoded->timed && !decoded->overrun;
    switch (record->kind) {
    case FXT_KIND_PROVIDER_INFO:
    case FXT_KIND_PROVIDER_SECTION:
    case FXT_KIND_PROVIDER_EVENT:
        return apply_provider(record, tables);
    case FXT_KIND_INITIALIZATION:
        provider->initialized = true;
        if (record->as.initialization.ticks_per_second != 0) {
            fxl_set_rate(provider, record->as.initialization.ticks_per_second);
        }
        return true;
    case FXT_KIND_STRING:
        return record->as.definition.index == 0 ||
               fxl_define_string(tables, record->as.definition.index, record->name,
                                 record->source.offset);
    case FXT_KIND_THREAD:
        return record->as.definition.index == 0 ||
               fxl_define_thread(tables, record->as.definition.index, record->thread);
    case FXT_KIND_PROFILER_MODULE:
        return fxl_define_module(tables, record->as.module.id);
    default:
        return true;
    }
}
