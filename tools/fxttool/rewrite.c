#include "fxttool/rewrite.h"

#include <inttypes.h>

#include "common/plural.h"
#include "core/utf8.h"
#include "writer/copy.h"

enum {
    DEFINITION_MEMORY = 64 << 20
};

static bool succeeded(struct rewriter *rewriter, enum fxtwriter_status status) {
    return job_writer_ok(rewriter->job, rewriter->writer, status);
}

bool rewriter_start(struct rewriter *rewriter, struct job *job, uint64_t rate, bool big_endian) {
    *rewriter = (struct rewriter){.job = job, .rate = rate, .providers = FXL_MAP_OF(bool, NULL)};
    const struct fxtwriter_config config = {.flags = FXTWRITER_ALLOW_UNPORTABLE |
                                                     FXTWRITER_ALLOW_SUSPECT |
                                                     (big_endian ? FXTWRITER_BIG_ENDIAN : 0),
                                            .flush = job_write,
                                            .context = job,
                                            .memory_size = DEFINITION_MEMORY};
    return succeeded(rewriter, fxtwriter_new(&rewriter->writer, &config));
}

static bool write_record(struct rewriter *rewriter, struct fxt_record record) {
    return succeeded(rewriter, fxtwriter_write(rewriter->writer, &record));
}

/* `info` is the input's declaration of the provider, or NULL. A second one is left out: it would
 * only clear tables that are now the writer's. */
static bool enter_provider(struct rewriter *rewriter, uint32_t id, const struct fxt_record *info) {
    if (!info && rewriter->has_provider && rewriter->provider == id) {
        return true;
    }
    bool is_new = !fxl_map_find(&rewriter->providers, id, 0);
    bool *declared = fxl_map_at(&rewriter->providers, id, 0);
    if (!declared) {
        job_complain(rewriter->job, "out of memory");
        return false;
    }
    bool declares = !*declared && (info || id != 0);
    struct fxt_record entry = {.kind =
                                   declares ? FXT_KIND_PROVIDER_INFO : FXT_KIND_PROVIDER_SECTION,
                               .as.provider.id = id};
    if (declares && info) {
        entry.name = info->name;
    }
    bool needs_entry = declares || rewriter->provider != id;
    *declared |= declares;
    rewriter->declares_any |= declares;
    rewriter->has_provider = true;
    rewriter->provider = id;
    const struct fxt_record rate = {.kind = FXT_KIND_INITIALIZATION,
                                    .as.initialization.ticks_per_second = rewriter->rate};
    return (!needs_entry || write_record(rewriter, entry)) &&
           (!(declares || is_new) || write_record(rewriter, rate));
}

static void forget_ref(struct fxt_string *string) {
    string->ref = 0;
}

static void forget_index(struct fxt_string *string) {
    string->ref = string->ref > FXT_INLINE_STRING ? FXT_INLINE_STRING : 0;
}

static void cut_to_utf8(struct fxt_string *string) {
    string->length = fxl_utf8_valid_prefix((const uint8_t *)string->text, string->length);
}

static void change_strings(struct fxt_record *record, struct fxt_argument *arguments,
                           void (*change)(struct fxt_string *)) {
    change(&record->category);
    change(&record->name);
    for (size_t i = 0; i < record->argument_count; i++) {
        arguments[i] = record->arguments[i];
        change(&arguments[i].name);
        if (arguments[i].type == FXT_ARG_STRING) {
            change(&arguments[i].as.string);
        }
    }
    record->arguments = arguments;
}

/* Fuchsia's Rust reader discards the strings that are defined before any provider. */
static void forget_encoding(const struct rewriter *rewriter, struct fxt_record *record,
                            struct fxt_argument *arguments) {
    change_strings(record, arguments, rewriter->declares_any ? forget_ref : forget_index);
    record->thread.ref = 0;
    if (record->kind == FXT_KIND_LEGACY_SWITCH) {
        record->as.scheduling.incoming.ref = 0;
    } else if (record->kind == FXT_KIND_USERSPACE_OBJECT) {
        record->as.userspace_object.inline_tid = false;
        record->thread.tid = 0;
    }
}

bool rewriter_put(void *context, const struct fxt_record *record) {
    struct rewriter *rewriter = context;
    if (record->kind == FXT_KIND_PROVIDER_INFO) {
        return enter_provider(rewriter, record->as.provider.id, record);
    }
    if (record->kind != FXT_KIND_PROVIDER_EVENT &&
        !enter_provider(rewriter, record->source.provider, NULL)) {
        return false;
    }
    struct fxt_record copy = *record;
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    forget_encoding(rewriter, &copy, arguments);
    enum fxtwriter_status status = fxw_copy(rewriter->writer, &copy);
    /* Invalid UTF-8 in an indexed string is reported on its definition, so records that use it
     * arrive here without an error. */
    if (status == FXTWRITER_INVALID_UTF8) {
        rewriter->shortened++;
        change_strings(&copy, arguments, cut_to_utf8);
        status = fxw_copy(rewriter->writer, &copy);
    }
    if (record->kind == FXT_KIND_LARGE_BLOB) {
        rewriter->blob_rest = record->as.blob.length - record->as.blob.payload.length;
    }
    return succeeded(rewriter, status);
}

bool rewriter_put_rest(struct rewriter *rewriter, const uint8_t *bytes, size_t length) {
    length = length < rewriter->blob_rest ? length : (size_t)rewriter->blob_rest;
    rewriter->blob_rest -= length;
    return succeeded(rewriter, fxtwriter_append(rewriter->writer, bytes, length));
}

void rewriter_tell_changes(struct rewriter *rewriter) {
    if (rewriter->shortened > 0) {
        job_complain(rewriter->job, "text is cut before invalid UTF-8 in %" PRIu64 " record%s",
                     rewriter->shortened, plural(rewriter->shortened));
    }
    rewriter->shortened = 0;
}

bool rewriter_end(struct rewriter *rewriter, bool ok) {
    ok = ok && succeeded(rewriter, fxtwriter_flush(rewriter->writer));
    if (ok) {
        rewriter_tell_changes(rewriter);
    }
    fxl_map_free(&rewriter->providers);
    return fxtwriter_close(rewriter->writer) == FXTWRITER_OK && ok;
}
