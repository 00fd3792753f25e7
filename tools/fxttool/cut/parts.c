/* --every. Cutting each part from the whole trace would take time with the square of its length.
 * So one pass deals the records out to piles, and each part is cut from its own pile. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/escape.h"
#include "fxttool/cut/decide.h"
#include "fxttool/cut/piles.h"
#include "fxttool/cut/reach.h"

enum {
    MOST_PARTS = 100000,
    FEWEST_DIGITS = 3,
    NUMBER_ROOM = 32
};

struct parts {
    struct cut *cut;
    struct window *windows;
    size_t count;
    struct reach reach;
    struct piles piles;
    struct stretch latest; /* where the current record went */
    uint64_t timeless;
    const char *pattern; /* what -o says */
    char *path;
};

static bool lay_windows(struct parts *parts) {
    struct cut *cut = parts->cut;
    const struct cut_request *request = &cut->request;
    uint64_t step = request->every_ns;
    uint64_t origin = request->absolute ? 0 : cut->span.first_ns;
    uint64_t from = origin + request->from_ns;
    uint64_t to = cut->window.bounded ? origin + request->to_ns : cut->span.last_ns;
    if (from < cut->span.first_ns) {
        from += (cut->span.first_ns - from) / step * step;
    }
    uint64_t count = to > from ? (to - from - 1) / step + 1 : 1;
    if (count > MOST_PARTS) {
        job_complain(cut->scan.job,
                     "%s in steps of %s makes %" PRIu64
                     " parts, and the limit is %d; raise --every, or give --from and --to",
                     time_text(to - from).text, time_text(step).text, count, MOST_PARTS);
        return false;
    }
    parts->windows = fxl_allocate(&cut->budget, (size_t)count * sizeof *parts->windows);
    if (!parts->windows) {
        return cut_no_memory(cut);
    }
    parts->count = (size_t)count;
    struct window window = cut->window;
    for (size_t i = parts->count; i-- > 0;) {
        window.from = cut_tick_at(from + i * step, cut->rate);
        parts->windows[i] = window;
        window = (struct window){.to = window.from, .bounded = true};
    }
    return true;
}

char *cut_pattern_of_parts(const struct job *job) {
    const char *path = job->output_path ? job->output_path : "-";
    struct stat info;
    bool exists = stat(path, &info) == 0;
    bool is_folder = exists && S_ISDIR(info.st_mode);
    if (strcmp(path, "-") == 0 || (exists && !is_folder && !S_ISREG(info.st_mode))) {
        usage_error(job->program, "--every writes many files; give a name for them: -o part.fxt");
        return NULL;
    }
    const char *name = !is_folder ? "" : path[strlen(path) - 1] == '/' ? "part.fxt" : "/part.fxt";
    size_t size = strlen(path) + strlen(name) + 1;
    char *pattern = malloc(size);
    if (pattern) {
        snprintf(pattern, size, "%s%s", path, name);
    } else {
        complain(job->program, "out of memory");
    }
    return pattern;
}

/* The number goes before the endings, and is as wide as the last, so that the names sort. */
static void name_part(struct parts *parts, size_t number) {
    const char *pattern = parts->pattern;
    const char *slash = strrchr(pattern, '/');
    const char *name = slash ? slash + 1 : pattern;
    const char *ending = strstr(name, ".fxt");
    ending = ending ? ending : strrchr(name, '.');
    ending = ending ? ending : name + strlen(name);
    int digits = snprintf(NULL, 0, "%zu", parts->count - 1);
    snprintf(parts->path, strlen(pattern) + NUMBER_ROOM, "%.*s%s%0*zu%s", (int)(ending - pattern),
             pattern, ending == name ? "part-" : "-",
             digits > FEWEST_DIGITS ? digits : FEWEST_DIGITS, number, ending);
}

static bool spare_input(struct parts *parts) {
    bool ok = true;
    for (size_t i = 0; ok && i < parts->count; i++) {
        name_part(parts, i);
        ok = job_spares_input(parts->cut->scan.job);
    }
    return ok;
}

static bool deal_record(void *context, const struct fxt_record *record) {
    struct parts *parts = context;
    parts->latest = (struct stretch){0, 0};
    if (!cut_can_use(parts->cut, record)) {
        return true;
    }
    if (is_in_every_excerpt(record)) {
        parts->latest.end = parts->count;
    } else if (record_has_time(record)) {
        parts->latest = reach_of(&parts->reach, record);
    }
    parts->timeless += is_in_no_excerpt(record);
    bool ok = true;
    for (size_t i = parts->latest.first; ok && i < parts->latest.end; i++) {
        ok = piles_add(&parts->piles, i, record);
    }
    return ok;
}

static bool deal_rest(void *context, const uint8_t *bytes, size_t length) {
    struct parts *parts = context;
    return parts->latest.first >= parts->latest.end ||
           piles_add_rest(&parts->piles, parts->latest.first, bytes, length);
}

static bool deal(struct parts *parts) {
    struct cut *cut = parts->cut;
    parts->reach = (struct reach){.cut = cut, .windows = parts->windows, .count = parts->count};
    bool ok = reach_find(&parts->reach) && scan_pass(&cut->scan, deal_record, deal_rest, parts);
    reach_free(&parts->reach);
    return ok;
}

static bool write_part(struct parts *parts, size_t number) {
    struct cut *cut = parts->cut;
    struct job *job = cut->scan.job;
    uint64_t records = 0;
    name_part(parts, number);
    progress_say(&job->progress, "part %zu of %zu", number + 1, parts->count);
    struct job part = {.input_path = parts->path,
                       .input_name = parts->path,
                       .input = piles_open(&parts->piles, number, &records)};
    memcpy(part.program, job->program, sizeof part.program);
    if (!part.input || !output_open_compressing(&part.output, job->program, parts->path)) {
        fxl_input_close(part.input);
        return false;
    }
    const struct scan whole = cut->scan;
    cut->scan = (struct scan){.job = &part, .passes = 1, .is_at_start = true};
    cut->scan.first.count = records;
    cut->window = parts->windows[number];
    bool ok = decide_afresh(cut) && cut_write(cut);
    cut->scan = whole;
    if (job_close(&part, STATUS_CLEAN, ok) != STATUS_CLEAN || !ok) {
        return false;
    }
    progress_clear(&job->progress);
    write_terminal_text(job->output.stream, parts->path, strlen(parts->path));
    fputc('\n', job->output.stream);
    (void)fflush(job->output.stream);
    return output_ok(&job->output);
}

static bool deal_and_write(struct parts *parts) {
    bool ok = piles_start(&parts->piles, parts->cut, parts->count) && deal(parts);
    for (size_t i = 0; ok && i < parts->count; i++) {
        ok = write_part(parts, i);
    }
    piles_free(&parts->piles);
    if (ok) {
        cut_tell_omissions(parts->cut, parts->timeless);
    }
    return ok;
}

bool cut_write_parts(struct cut *cut) {
    struct job *job = cut->scan.job;
    struct parts parts = {.cut = cut,
                          .pattern = job->output_path,
                          .path = malloc(strlen(job->output_path) + NUMBER_ROOM)};
    job->output_path = parts.path;
    bool ok = parts.path ? lay_windows(&parts) && spare_input(&parts) && deal_and_write(&parts)
                         : cut_no_memory(cut);
    job->output_path = parts.pattern;
    fxl_release(&cut->budget, parts.windows, parts.count * sizeof *parts.windows);
    free(parts.path);
    return ok;
}
