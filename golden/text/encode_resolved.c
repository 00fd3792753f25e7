#include "text/encode_resolved.h"

#include "core/utf8.h"
#include "text/keys.h"
#include "writer/copy.h"

static bool is_bad_text(const void *owner, const struct text_key *key) {
    if (key->value != VALUE_TEXT && key->value != VALUE_STRING) {
        return false;
    }
    const struct fxt_string *string = fxt_text_member(owner, key);
    return fxl_utf8_valid_prefix((const uint8_t *)string->text, string->length) < string->length;
}

static const char *bad_text_key(const void *owner, const struct text_type *type) {
    const struct text_key *key = type->keys;
    while (key->name && !is_bad_text(owner, key)) {
        key++;
    }
    return key->name;
}

static void point_at_bad_text(const struct fxt_record *record, struct text_problem *problem) {
    /* The name of a kernel object may be any bytes. */
    if (record->kind != FXT_KIND_KERNEL_OBJECT) {
        problem->key = bad_text_key(record, fxt_text_record_type(record));
    }
    for (size_t i = 0; !problem->key && i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        problem->key = bad_text_key(argument, fxt_text_argument_type(argument));
        problem->list = problem->key ? "args" : NULL;
        problem->item = i;
    }
}

/* The writer does not say which member it refused, but most statuses apply to only one key. */
static void point_at_key(const struct fxt_record *record, enum fxtwriter_status status,
                         struct text_problem *problem) {
    if (status == FXTWRITER_INVALID_UTF8) {
        point_at_bad_text(record, problem);
    } else if (record->kind == FXT_KIND_UNKNOWN) {
        problem->key = "header";
    } else if (status == FXTWRITER_OUT_OF_RANGE && record->kind == FXT_KIND_INITIALIZATION) {
        problem->key = "ticks_per_second";
    } else if (status == FXTWRITER_OUT_OF_RANGE && record->kind == FXT_KIND_LEGACY_SWITCH) {
        problem->key = "outgoing_state";
    } else if (status == FXTWRITER_TOO_LARGE && record->kind == FXT_KIND_BLOB) {
        problem->key = "payload";
    } else if (status == FXTWRITER_TOO_LARGE && record->kind == FXT_KIND_LOG) {
        problem->key = "message";
    } else if (status == FXTWRITER_TOO_LARGE) {
        problem->key = record->extra.length ? "extra" : record->argument_count ? "args" : NULL;
    }
}

static bool succeeded(const struct text_resolved *resolved, enum fxtwriter_status status,
                      struct text_problem *problem) {
    switch (status) {
    case FXTWRITER_OK:
        return true;
    case FXTWRITER_IO_ERROR:
        return fxt_text_write_failed(problem);
    case FXTWRITER_NO_MEMORY:
        return resolved->writer ? fxt_text_fail(problem, FXT_TEXT_LIMIT,
                                                "over the limit of %d MiB for the writer's tables",
                                                TEXT_MAX_TABLE_BYTES >> 20)
                                : fxt_text_no_memory(problem);
    case FXTWRITER_TOO_LARGE:
        return TEXT_REFUSE(problem, "does not fit: a record holds at most %d words of 8 bytes",
                           FXT_MAX_RECORD_WORDS);
    default:
        return TEXT_REFUSE(problem, "%s; only the raw form can state a faulty trace",
                           fxtwriter_reason(resolved->writer));
    }
}

static bool start(struct text_resolved *resolved, struct text_problem *problem) {
    struct fxtwriter_config config = {.flags = FXTWRITER_ALLOW_UNPORTABLE | FXTWRITER_ALLOW_SUSPECT,
                                      .flush = resolved->sink,
                                      .context = resolved->context,
                                      .memory_size = resolved->table_bytes};
    return resolved->writer ||
           succeeded(resolved, fxtwriter_new(&resolved->writer, &config), problem);
}

static enum fxtwriter_status switch_provider(struct fxtwriter *writer, uint32_t id) {
    struct fxt_record record = {.kind = FXT_KIND_PROVIDER_SECTION, .as.provider.id = id};
    enum fxtwriter_status status = fxtwriter_write(writer, &record);
    if (status == FXTWRITER_BAD_REFERENCE) {
        record.kind = FXT_KIND_PROVIDER_INFO;
        status = fxtwriter_write(writer, &record);
    }
    return status;
}

bool fxt_text_encode_resolved(struct text_resolved *resolved, const struct fxt_record *record,
                              struct text_problem *problem) {
    if (!start(resolved, problem)) {
        return false;
    }
    uint32_t provider = record->source.provider;
    if (record->kind != FXT_KIND_PROVIDER_INFO && provider != resolved->provider &&
        !succeeded(resolved, switch_provider(resolved->writer, provider), problem)) {
        return false;
    }
    resolved->provider = provider;
    enum fxtwriter_status status = fxw_copy(resolved->writer, record);
    if (status != FXTWRITER_OK) {
        point_at_key(record, status, problem);
    }
    return succeeded(resolved, status, problem);
}

bool fxt_text_end_resolved(struct text_resolved *resolved, struct text_problem *problem) {
    return start(resolved, problem) &&
           succeeded(resolved, fxtwriter_flush(resolved->writer), problem);
}
