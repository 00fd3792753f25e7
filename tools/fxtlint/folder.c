#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MOST_LEVELS = 256,
    CAUSE_SIZE = 256
};

/* A folder that is being gone through. */
struct level {
    char *path;
    struct dirent **entries;
    int count;
    int next;
};

struct walk {
    trace_fn *visit;
    void *context;
    bool found;
    bool stopped;
    struct level levels[MOST_LEVELS];
    size_t depth;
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
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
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

static void enter(struct walk *walk, const char *path) {
    if (walk->depth == MOST_LEVELS) {
        give(walk, path, "the folders are nested deeper than the limit of 256");
        return;
    }
    struct level level = {.path = strdup(path)};
    level.count = level.path != NULL ? scandir(path, &level.entries, is_visible, by_bytes) : -1;
    if (level.count < 0) {
        give_error(walk, path, "cannot list it");
        free(level.path);
        return;
    }
    walk->levels[walk->depth++] = level;
}

static void leave(struct walk *walk) {
    struct level *level = &walk->levels[--walk->depth];
    for (int i = 0; i < level->count; i++) {
        free(level->entries[i]);
    }
    free((void *)level->entries);
    free(level->path);
}

/* Returns true for a folder. A link to one is not followed, so there can be no loop. */
static bool consider(struct walk *walk, const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0) {
        give_error(walk, path, "cannot look at it");
        return false;
    }
    if (S_ISDIR(info.st_mode)) {
        return true;
    }
    if (stat(path, &info) != 0) {
        if (is_named_as_trace(path)) {
            give_error(walk, path, "cannot follow the link");
        }
    } else if (is_named_as_trace(path)) {
        give(walk, path,
             S_ISREG(info.st_mode) ? NULL : "not a regular file; name it directly to check it");
    } else if (S_ISREG(info.st_mode) && starts_as_trace(path)) {
        give(walk, path, NULL);
    }
    return false;
}

/* Returns the path of a folder that it comes to, which the caller frees; or NULL. */
static char *step(struct walk *walk) {
    struct level *level = &walk->levels[walk->depth - 1];
    if (walk->stopped || level->next == level->count) {
        leave(walk);
        return NULL;
    }
    const char *name = level->entries[level->next++]->d_name;
    size_t length = strlen(level->path);
    size_t size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (path == NULL) {
        give(walk, level->path, "out of memory");
        return NULL;
    }
    snprintf(path, size, "%s%s%s", level->path, level->path[length - 1] == '/' ? "" : "/", name);
    if (consider(walk, path)) {
        return path;
    }
    free(path);
    return NULL;
}

typedef const struct fxl_reader *claim_fn(const char *folder);

static void give_or_enter(struct walk *walk, const char *folder, claim_fn *claim) {
    const struct fxl_reader *reader = claim(folder);
    if (reader != NULL) {
        give_as(walk, folder, reader, NULL);
    } else {
        enter(walk, folder);
    }
}

static void walk_folder(struct walk *walk, const char *path, claim_fn *claim) {
    give_or_enter(walk, path, claim);
    while (walk->depth != 0) {
        char *folder = step(walk);
        if (folder != NULL) {
            give_or_enter(walk, folder, claim);
            free(folder);
        }
    }
}

static bool note_reader(void *context, const char *path, const struct fxl_reader *folder_reader,
                        const char *failure) {
    const struct fxl_reader **only = context;
    (void)path;
    (void)failure;
    *only = *only == NULL || *only == folder_reader ? folder_reader : NULL;
    return *only != NULL;
}

/* The reader whose folders are the only traces under this one, or NULL. */
static const struct fxl_reader *only_reader_under(const char *path) {
    const struct fxl_reader *only = NULL;
    struct walk walk = {.visit = note_reader, .context = (void *)&only};
    walk_folder(&walk, path, fxl_reader_of_folder);
    return only;
}

void each_trace(const char *path, trace_fn *visit, void *context) {
    struct stat info;
    if (strcmp(path, "-") == 0 || stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        (void)visit(context, path, NULL, NULL);
        return;
    }
    struct walk walk = {.visit = visit, .context = context};
    walk_folder(&walk, path, only_reader_under);
    if (!walk.found) {
        give(&walk, path,
             "no trace in this folder: no file under it is named *.fxt or starts as a trace does");
    }
}
