/* The second round: gives each provider an id of its own, and writes the records. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/plural.h"
#include "core/utf8.h"
#include "core/words.h"
#include "format/ticks.h"
#include "fxttool/merge/merge.h"
#include "fxttool/rewrite.h"
#include "fxttool/times.h"

enum {
    MOST_PROVIDERS = 65535, /* that the parser reads, beside provider 0 */
    LONGEST_PROVIDER_NAME = 255
};

struct archive {
    struct merge *merge;
    struct rewriter rewriter;
    uint32_t provider_count;
    uint8_t *swapped; /* the extra words of a big-endian record */
    size_t swapped_capacity;

    /* For the input that is being copied. */
    const struct source *source;
    struct scan scan;
    struct fxl_map providers; /* new ids, by the old */
    uint64_t renumbered;
    uint64_t oversized;
};

/* `name` is NULL if the input uses the provider without declaring it. It is then named after the
 * file, as is the provider of records that come before any. */
static bool declare(struct archive *archive, uint32_t *id, const struct fxt_string *name) {
    struct job *job = archive->merge->job;
    if (archive->provider_count == MOST_PROVIDERS) {
        job_complain(job, "the inputs have more providers than the limit of %d", MOST_PROVIDERS);
        return false;
    }
    *id = ++archive->provider_count;
    const char *slash = strrchr(job->input_name, '/');
    const char *file = slash ? slash + 1 : job->input_name;
    struct fxt_string own = {.text = file,
                             .length = fxl_utf8_valid_prefix((const uint8_t *)file,
                                                             strnlen(file, LONGEST_PROVIDER_NAME))};
    const struct fxt_record info = {
        .kind = FXT_KIND_PROVIDER_INFO, .name = name ? *name : own, .as.provider.id = *id};
    return rewriter_put(&archive->rewriter, &info);
}

static bool renumber_provider(struct archive *archive, uint32_t *id,
                              const struct fxt_string *name) {
    uint32_t *new_id = fxl_map_at(&archive->providers, *id, 0);
    if (!new_id) {
        return merge_no_memory(archive->merge);
    }
    bool ok = *new_id != 0 || declare(archive, new_id, name);
    *id = *new_id;
    return ok;
}

static void swap_words(struct fxt_bytes *words, uint8_t **room) {
    for (size_t at = 0; at + FXT_WORD_BYTES <= words->length; at += FXT_WORD_BYTES) {
        fxl_store(*room + at, fxl_load(words->data + at, true), false);
    }
    words->data = *room;
    *room += words->length;
}

/* What extra words mean is not known, but an instant's scope among them is a number. */
static bool swap_extra_words(struct archive *archive, struct fxt_record *record,
                             struct fxt_argument *arguments) {
    uint8_t *room = fxl_grow(&archive->merge->budget, archive->swapped, &archive->swapped_capacity,
                             record->source.bytes.length, 1);
    if (!room) {
        return merge_no_memory(archive->merge);
    }
    archive->swapped = room;
    swap_words(&record->extra, &room);
    for (size_t i = 0; i < record->argument_count; i++) {
        swap_words(&arguments[i].extra, &room);
    }
    return true;
}

static void convert_times(struct fxt_record *record) {
    uint64_t rate = record->source.ticks_per_second;
    record->timestamp = fxl_ticks_to_ns(record->timestamp, rate);
    if (record->kind == FXT_KIND_EVENT && record->as.event.type == FXT_EVENT_DURATION_COMPLETE) {
        record->as.event.end = fxl_ticks_to_ns(record->as.event.end, rate);
    }
}

static bool copy_record(struct archive *archive, struct fxt_record record) {
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    for (size_t i = 0; i < record.argument_count; i++) {
        arguments[i] = record.arguments[i];
    }
    record.arguments = arguments;
    if (archive->merge->converts) {
        convert_times(&record);
    }
    if (archive->source->is_separate) {
        threads_renumber(archive->source, &record, arguments);
    }
    archive->renumbered += operations_renumber(archive->merge, archive->source, &record);
    uint32_t *provider =
        record.kind == FXT_KIND_PROVIDER_EVENT ? &record.as.provider.id : &record.source.provider;
    return (!record.source.big_endian || swap_extra_words(archive, &record, arguments)) &&
           renumber_provider(archive, provider, NULL) && rewriter_put(&archive->rewriter, &record);
}

static bool take_record(void *context, const struct fxt_record *record) {
    struct archive *archive = context;
    /* A huge record is handed on before it is known to be whole. */
    if (record->source.condition != FXT_SOUND ||
        archive->scan.position >= archive->source->records) {
        return true;
    }
    switch (record->kind) {
    case FXT_KIND_PROVIDER_INFO: {
        uint32_t id = record->as.provider.id;
        return renumber_provider(archive, &id, &record->name);
    }
    case FXT_KIND_MAGIC:
    case FXT_KIND_PROVIDER_SECTION:
    case FXT_KIND_PADDING:
    case FXT_KIND_INITIALIZATION:
    case FXT_KIND_STRING:
    case FXT_KIND_THREAD:
        return true;
    case FXT_KIND_UNKNOWN:
        if (record->source.bytes.length < record->source.size) {
            archive->oversized++;
            return true;
        }
        return copy_record(archive, *record);
    default:
        return copy_record(archive, *record);
    }
}

static bool take_rest(void *context, const uint8_t *bytes, size_t length) {
    return rewriter_put_rest(&((struct archive *)context)->rewriter, bytes, length);
}

static void tell_changes(struct archive *archive) {
    struct job *job = archive->merge->job;
    rewriter_tell_changes(&archive->rewriter);
    if (archive->renumbered > 0) {
        job_complain(job,
                     "%" PRIu64 " async or flow event%s got another id, to stay apart from "
                     "those of other inputs",
                     archive->renumbered, plural(archive->renumbered));
    }
    if (archive->oversized > 0) {
        job_complain(job, "left out %" PRIu64 " unknown record%s of over 1 MiB", archive->oversized,
                     plural(archive->oversized));
    }
}

static bool copy_input(struct archive *archive, struct source *source) {
    struct job *job = archive->merge->job;
    archive->source = source;
    archive->renumbered = 0;
    archive->oversized = 0;
    archive->scan = (struct scan){.job = job, .passes = 1, .is_at_start = !source->kept};
    archive->scan.first.count = source->records;
    if (source->kept) {
        fxl_input_close(job->input);
        job_name_input(job, source->path);
        job->input = source->kept;
        source->kept = NULL;
    } else if (!job_next_input(job, source->path)) {
        return false;
    }
    bool ok = scan_pass(&archive->scan, take_record, take_rest, archive);
    fxl_map_free(&archive->providers);
    if (ok) {
        tell_changes(archive);
    }
    return ok;
}

bool merge_write(struct merge *merge) {
    struct archive archive = {.merge = merge, .providers = FXL_MAP_OF(uint32_t, &merge->budget)};
    uint64_t rate = merge->converts || !merge->rate ? FXT_DEFAULT_TICKS_PER_SECOND : merge->rate;
    bool ok = rewriter_start(&archive.rewriter, merge->job, rate, false);
    for (size_t i = 0; ok && i < merge->count; i++) {
        ok = merge->sources[i].records == 0 || copy_input(&archive, &merge->sources[i]);
    }
    free(archive.swapped);
    return rewriter_end(&archive.rewriter, ok);
}
