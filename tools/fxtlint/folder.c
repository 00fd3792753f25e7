#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/array.h"

#define NO_TRACE \
    "no trace in this folder: no file under it is named *.fxt or starts as a trace does"

enum {
    MOST_LEVELS = 256,
    CAUSE_SIZE = 256
};

struct walk;

/* Gives the folder as one input, enters it or passes over it. */
typedef void folder_fn(struct walk *walk, const char *folder);

struct walk {
    folder_fn *take_folder;
    trace_fn *visit;
    void *context;
    bool found;
    bool saw_other_file;
    bool stopped;
    size_t depth;
    char *obstacle; /* from the latest survey that met one, or NULL */
};

static void give_as(struct walk *walk, const char *path, const struct fxl_reader *reader,
                    const char *failure) {
    walk->found = true;
    walk->stopped = !walk->visit(walk->context, path, reader, failure);
}

static void give(struct walk *walk, const char *path, const char *failure) {
    give_as(walk, path, NULL, failure);
}

static void give_error(struct walk *walk, const char *path, const char *what) {
    char cause[CAUSE_SIZE];
    snprintf(cause, sizeof cause, "%s: %s", what, strerror(errno));
    give(walk, path, cause);
}

/* Includes compressions that cannot be read, so that such a trace is not passed over in silence. */
static bool is_named_as_trace(const char *path) {
    static const char *const endings[] = {".fxt",     ".fxt.gz",  ".fxt.zst", ".fxt.zstd",
                                          ".fxt.bz2", ".fxt.lz4", ".fxt.xz",  ".fxt.zip"};
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t ending = strlen(endings[i]);
        if (length > ending && strcasecmp(path + length - ending, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool starts_as_trace(const char *path) {
    struct fxl_input *input = fxl_input_open(path, false);
    bool recognised = input != NULL && fxl_reader_of_input(input) != NULL;
    fxl_input_close(input);
    return recognised;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* A link to a folder is not followed, so there can be no loop. */
static void take_path(struct walk *walk, const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0) {
        give_error(walk, path, "cannot look at it");
    } else if (S_ISDIR(info.st_mode)) {
        walk->take_folder(walk, path);
    } else if (stat(path, &info) != 0) {
        if (is_named_as_trace(path)) {
            give_error(walk, path, "cannot follow the link");
        }
    } else if (is_named_as_trace(path)) {
        give(walk, path,
             S_ISREG(info.st_mode) ? NULL : "not a regular file; name it directly to check it");
    } else if (S_ISREG(info.st_mode) && starts_as_trace(path)) {
        give(walk, path, NULL);
    } else {
        walk->saw_other_file = true;
    }
}

static void take_entry(struct walk *walk, const char *folder, const char *name) {
    size_t length = strlen(folder);
    size_t size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (path == NULL) {
        give(walk, folder, "out of memory");
        return;
    }
    snprintf(path, size, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
    take_path(walk, path);
    free(path);
}

static void enter(struct walk *walk, const char *folder) {
    if (walk->depth == MOST_LEVELS) {
        give(walk, folder, "the folders are nested deeper than the limit of 256");
        return;
    }
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_bytes);
    if (count < 0) {
        give_error(walk, folder, "cannot list it");
    }
    walk->depth++;
    for (int i = 0; i < count; i++) {
        if (!walk->stopped) {
            take_entry(walk, folder, entries[i]->d_name);
        }
        free(entries[i]);
    }
    walk->depth--;
    free((void *)entries);
}

static void take_single_trace(struct walk *walk, const char *folder) {
    const struct fxl_reader *reader = fxl_reader_of_folder(folder);
    if (reader != NULL) {
        give_as(walk, folder, reader, NULL);
    } else {
        enter(walk, folder);
    }
}

/* A search under a folder, which stops at the first entry that keeps it from being one input. */
struct survey {
    const struct fxl_reader *reader;
    char *obstacle;
};

static bool survey_trace(void *context, const char *path, const struct fxl_reader *folder_reader,
                         const char *failure) {
    struct survey *survey = context;
    (void)failure;
    if (folder_reader == NULL || (survey->reader != NULL && survey->reader != folder_reader)) {
        survey->obstacle = folder_reader == NULL ? strdup(path) : NULL;
        return false;
    }
    survey->reader = folder_reader;
    return true;
}

static bool leads_to(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return path != NULL && strncmp(folder, path, length) == 0 &&
           (path[length] == '/' || path[length] == '\0');
}

/* A folder with only one reader's folders under it is one input. The folders on the way to a known
 * obstacle are not surveyed again, or the work would grow with the square of the depth. */
static void take_group_of_traces(struct walk *walk, const char *folder) {
    if (leads_to(folder, walk->obstacle)) {
        enter(walk, folder);
        return;
    }
    struct survey survey = {0};
    struct walk ahead = {
        .take_folder = take_single_trace, .visit = survey_trace, .context = &survey};
    take_single_trace(&ahead, folder);
    if (ahead.stopped) {
        free(walk->obstacle);
        walk->obstacle = survey.obstacle;
        enter(walk, folder);
    } else if (ahead.found) {
        give_as(walk, folder, survey.reader, NULL);
    }
    walk->saw_other_file |= ahead.saw_other_file;
}

void each_trace(const char *path, trace_fn *visit, void *context) {
    struct stat info;
    if (strcmp(path, "-") == 0 || stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        (void)visit(context, path, NULL, NULL);
        return;
    }
    struct walk walk = {.take_folder = take_group_of_traces, .visit = visit, .context = context};
    take_group_of_traces(&walk, path);
    free(walk.obstacle);
    if (!walk.found) {
        give(&walk, path, walk.saw_other_file ? NO_TRACE "; " FXL_METADATA_HINT : NO_TRACE);
    }
}
