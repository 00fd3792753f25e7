#include "ctf/trace.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/bytes.h"
#include "ctf/bounds.h"
#include "ctf/listing.h"
#include "ctf/metadata.h"
#include "ctf/salvage/ring.h"

/* Unreadable metadata counts too, so that the cause is reported later. */
static bool has_metadata(const char *folder) {
    char path[PATH_MAX];
    struct stat info;
    if (snprintf(path, sizeof path, "%s/metadata", folder) >= (int)sizeof path ||
        stat(path, &info) != 0 || !S_ISREG(info.st_mode)) {
        return false;
    }
    const struct ctf_file file = {.path = path, .size = (uint64_t)info.st_size};
    struct ctf_report ignored;
    ctf_report_start(&ignored, NULL, NULL);
    uint8_t start[8192];
    size_t length = file.size < sizeof start ? (size_t)file.size : sizeof start;
    return !ctf_file_read(&file, 0, start, length, &ignored) || fxl_is_zeros(start, length) ||
           ctf_is_metadata(start, length);
}

/* The first file that starts with a packet's magic number, or NULL. With `alone`, also NULL if a
 * file starts with anything else but zeros. */
static const struct ctf_file *first_stream(const struct ctf_listing *listing, bool alone) {
    struct ctf_report ignored;
    ctf_report_start(&ignored, NULL, NULL);
    const struct ctf_file *first = NULL;
    for (size_t i = 0; i < listing->count && (alone || !first); i++) {
        const struct ctf_entry *entry = &listing->entries[i];
        uint8_t start[4];
        size_t length = entry->file.size < sizeof start ? (size_t)entry->file.size : sizeof start;
        if (entry->kind != CTF_ENTRY_FILE ||
            !ctf_file_read(&entry->file, 0, start, length, &ignored)) {
            continue;
        }
        if (ctf_is_packet(start, length)) {
            first = first ? first : &entry->file;
        } else if (alone && !fxl_is_zeros(start, length)) {
            return NULL;
        }
    }
    return first;
}

/* A stray stream must not make a trace of a folder that is there for other files. */
bool ctf_is_trace(const char *folder) {
    if (!ctf_may_have_files(folder)) {
        return false;
    }
    if (has_metadata(folder)) {
        return true;
    }
    struct ctf_report ignored;
    ctf_report_start(&ignored, NULL, NULL);
    struct fxl_arena arena = {.budget = &ignored.budget};
    struct ctf_listing listing;
    bool has_streams = ctf_list(&listing, folder, &arena, &ignored) &&
                       first_stream(&listing, listing.metadata == NULL) != NULL;
    fxl_arena_free(&arena);
    return has_streams;
}

/* What lies under the root is found by its own name. */
static bool leads_out_of(const char *root, const char *link) {
    char path[PATH_MAX];
    struct stat wanted;
    struct stat info;
    size_t length = (size_t)snprintf(path, sizeof path, "%s", link);
    if (stat(root, &wanted) != 0) {
        return true;
    }
    for (int up = 0; up <= CTF_MAX_FOLDER_DEPTH && length < sizeof path; up++) {
        if (stat(path, &info) == 0 && info.st_dev == wanted.st_dev &&
            info.st_ino == wanted.st_ino) {
            return false;
        }
        length += (size_t)snprintf(path + length, sizeof path - length, "/..");
    }
    return true;
}

struct search {
    const char *root;
    struct ctf_report *report;
    ctf_folder_fn *visit;
    void *context;
};

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it. */
static bool search_folder(const struct search *search, const char *folder, int depth) {
    if (depth > CTF_MAX_FOLDER_DEPTH) {
        return ctf_fail(search->report, folder,
                        "the folders are nested deeper than the limit of %d", CTF_MAX_FOLDER_DEPTH);
    }
    struct fxl_arena arena = {.budget = &search->report->budget};
    struct ctf_listing listing;
    bool going = ctf_list(&listing, folder, &arena, search->report);
    if (going && (has_metadata(folder) || first_stream(&listing, false))) {
        going = search->visit(search->context, folder);
    }
    for (size_t i = 0; going && i < listing.count; i++) {
        const struct ctf_entry *entry = &listing.entries[i];
        const char *path = entry->file.path;
        if (entry->kind == CTF_ENTRY_FOLDER) {
            going = search_folder(search, path, depth + 1);
        } else if (entry->kind == CTF_ENTRY_LINKED_FOLDER && ctf_is_trace(path) &&
                   leads_out_of(search->root, path)) {
            going = search->visit(search->context, path);
        }
    }
    fxl_arena_free(&arena);
    return going;
}

bool ctf_each_trace(const char *folder, struct ctf_report *report, ctf_folder_fn *visit,
                    void *context) {
    return search_folder(&(struct search){folder, report, visit, context}, folder, 0);
}

static bool load_metadata(struct ctf_trace *trace, const struct ctf_file *file,
                          struct ctf_report *report) {
    if (file->size > CTF_MAX_METADATA_BYTES) {
        return ctf_fail(report, file->path, "the metadata is larger than the limit of %d MiB",
                        CTF_MAX_METADATA_BYTES >> 20);
    }
    size_t size = (size_t)file->size;
    uint8_t *bytes = fxl_allocate(&report->budget, size + 1);
    bool usable = (bytes || ctf_fail_memory(report, file->path)) &&
                  ctf_file_read(file, 0, bytes, size, report) &&
                  ctf_read_metadata(&trace->schema, file->path, bytes, size, report);
    fxl_release(&report->budget, bytes, size + 1);
    return usable;
}

/* Files whose first packets name the same instance of a class are one stream. */
enum {
    BY_INSTANCE_KNOWN,
    BY_CLASS,
    BY_INSTANCE,
    BY_BEGIN_TIME,
    BY_NUMBER,
    BY_NAME,
    KEY_COUNT
};

struct sorted_file {
    uint64_t keys[KEY_COUNT];
    struct ctf_file file;
    uint64_t end_time; /* of its first packet if that has a number and both times; else 0 */
};

static int compare_files(const void *first, const void *second) {
    const struct sorted_file *a = first;
    const struct sorted_file *b = second;
    int key = 0;
    while (key < BY_NAME && a->keys[key] == b->keys[key]) {
        key++;
    }
    return (a->keys[key] > b->keys[key]) - (a->keys[key] < b->keys[key]);
}

static struct sorted_file with_keys(struct ctf_trace *trace, struct ctf_file file, size_t place) {
    struct sorted_file sorted = {.keys[BY_NAME] = place, .file = file};
    struct ctf_packet packet;
    const struct ctf_roles *roles = &packet.roles;
    if (!ctf_first_packet(&trace->decoder, &file, &packet)) {
        return sorted;
    }
    sorted.file.start = ctf_find_wrap(&trace->decoder, &file, &packet);
    if (ctf_has_role(roles, CTF_ROLE_STREAM_INSTANCE)) {
        sorted.keys[BY_INSTANCE_KNOWN] = 1;
        sorted.keys[BY_CLASS] = packet.class->id;
        sorted.keys[BY_INSTANCE] = roles->of[CTF_ROLE_STREAM_INSTANCE].value;
        /* A short time wraps sooner than any but the shortest number. */
        bool goes_by_number = ctf_has_role(roles, CTF_ROLE_PACKET_NUMBER) &&
                              roles->of[CTF_ROLE_PACKET_NUMBER].bits >= 16 &&
                              roles->of[CTF_ROLE_BEGIN_TIME].bits < 64;
        sorted.keys[BY_BEGIN_TIME] = goes_by_number ? 0 : roles->of[CTF_ROLE_BEGIN_TIME].value;
        sorted.keys[BY_NUMBER] = roles->of[CTF_ROLE_PACKET_NUMBER].value;
        if (ctf_has_role(roles, CTF_ROLE_PACKET_NUMBER) && sorted.keys[BY_BEGIN_TIME] > 0 &&
            ctf_has_role(roles, CTF_ROLE_END_TIME)) {
            sorted.end_time = roles->of[CTF_ROLE_END_TIME].value;
        }
    }
    return sorted;
}

/* Two packets of one number that were open at once belong to streams that only share an id. */
static bool continues(const struct sorted_file *file, const struct sorted_file *before) {
    bool is_parallel = file->keys[BY_NUMBER] == before->keys[BY_NUMBER] &&
                       file->keys[BY_BEGIN_TIME] > before->keys[BY_BEGIN_TIME] &&
                       file->keys[BY_BEGIN_TIME] < before->end_time;
    return file->keys[BY_INSTANCE_KNOWN] && !is_parallel &&
           memcmp(file->keys, before->keys, BY_BEGIN_TIME * sizeof(uint64_t)) == 0;
}

static bool group_streams(struct ctf_trace *trace, const struct ctf_listing *listing,
                          struct ctf_report *report) {
    struct fxl_arena *arena = &trace->schema.arena;
    struct sorted_file *sorted = fxl_arena_take(arena, listing->count, sizeof *sorted);
    struct ctf_file *files = fxl_arena_take(arena, 2 * listing->count, sizeof *files);
    trace->streams = fxl_arena_take(arena, listing->count, sizeof *trace->streams);
    if (!sorted || !files || !trace->streams) {
        return ctf_fail_memory(report, trace->folder);
    }
    size_t count = 0;
    for (size_t i = 0; i < listing->count; i++) {
        const struct ctf_entry *entry = &listing->entries[i];
        if (entry->kind == CTF_ENTRY_BROKEN) {
            return ctf_fail(report, entry->file.path, "cannot look at it: %s",
                            strerror(entry->error));
        }
        if (entry->kind == CTF_ENTRY_FILE && entry != listing->metadata && entry->file.size > 0) {
            sorted[count++] = with_keys(trace, entry->file, i);
        }
    }
    qsort(sorted, count, sizeof *sorted, compare_files);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !continues(&sorted[i], &sorted[i - 1])) {
            trace->streams[trace->stream_count++].files = files;
        }
        struct ctf_stream_files *stream = &trace->streams[trace->stream_count - 1];
        const struct ctf_file *file = &sorted[i].file;
        *files++ = *file;
        /* A ring that has wrapped goes on at the start of its file. */
        if (file->start > 0) {
            *files++ = (struct ctf_file){.path = file->path, .size = file->start};
        }
        stream->count = (size_t)(files - stream->files);
    }
    return !ctf_given_up(report);
}

bool ctf_trace_open(struct ctf_trace *trace, const char *folder, struct ctf_report *report) {
    *trace = (struct ctf_trace){.schema.arena.budget = &report->budget};
    char *own_folder = fxl_arena_take(&trace->schema.arena, strlen(folder) + 1, 1);
    if (!own_folder) {
        return ctf_fail_memory(report, folder);
    }
    trace->folder = memcpy(own_folder, folder, strlen(folder) + 1);
    struct ctf_listing listing;
    if (!ctf_list(&listing, folder, &trace->schema.arena, report)) {
        return false;
    }
    if (!listing.metadata) {
        const struct ctf_file *stream = first_stream(&listing, false);
        ctf_report(report, CTF_RULE_METADATA_SIGNATURE,
                   (struct ctf_place){.file = stream ? stream->path : folder},
                   "the folder has streams, but no file named \"metadata\" to decode them with");
        return false;
    }
    return load_metadata(trace, &listing.metadata->file, report) &&
           ctf_decoder_start(&trace->decoder, &trace->schema, report) &&
           group_streams(trace, &listing, report);
}

void ctf_trace_close(struct ctf_trace *trace) {
    fxl_arena_free(&trace->schema.arena);
}

struct check {
    struct ctf_report *report;
    uint64_t events;
    struct fxl_text first_failure;
};

/* A trace that must be given up does not keep the others from being checked. */
static bool check_trace(void *context, const char *folder) {
    struct check *check = context;
    struct ctf_report *report = check->report;
    struct ctf_trace trace;
    bool usable = ctf_trace_open(&trace, folder, report);
    for (size_t i = 0; usable && i < trace.stream_count && !ctf_given_up(report); i++) {
        struct ctf_stream stream;
        if (ctf_stream_open(&stream, &trace.decoder, trace.streams[i].files,
                            trace.streams[i].count)) {
            ctf_stream_check(&stream);
        }
        check->events += stream.event_count;
        ctf_stream_close(&stream);
    }
    ctf_trace_close(&trace);
    if (check->first_failure.length == 0) {
        check->first_failure = report->failure;
    }
    fxl_text_clear(&report->failure);
    report->budget.exceeded = false;
    return !report->reporter.stopped;
}

uint64_t ctf_check(const char *folder, struct ctf_report *report) {
    struct check check = {.report = report};
    ctf_each_trace(folder, report, check_trace, &check);
    if (check.first_failure.length > 0) {
        report->failure = check.first_failure;
    }
    return check.events;
}
