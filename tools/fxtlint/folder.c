#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include <fxtlint/format.h>

#include "core/input.h"
#include "core/words.h"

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

static void give(struct walk *walk, const char *path, const char *failure) {
    walk->found = true;
    walk->stopped = !walk->visit(walk->context, path, failure);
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
    uint8_t start[FXT_WORD_BYTES] = {0};
    size_t have = 0;
    const uint8_t *bytes = NULL;
    size_t length = 0;
    while (input != NULL && have < sizeof start &&
           fxl_input_read(input, &bytes, &length) == FXL_INPUT_MORE) {
        size_t taken = length < sizeof start - have ? length : sizeof start - have;
        memcpy(start + have, bytes, taken);
        have += taken;
    }
    if (input != NULL) {
        fxl_input_close(input);
    }
    return fxl_load(start, false) == FXT_MAGIC || fxl_load(start, true) == FXT_MAGIC;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* A format whose trace is a whole folder would be recognised here, and given instead of entered. */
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

/* A link to a folder is not followed, so there can be no loop. */
static void consider(struct walk *walk, const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0) {
        give_error(walk, path, "cannot look at it");
    } else if (S_ISDIR(info.st_mode)) {
        enter(walk, path);
    } else if (stat(path, &info) != 0) {
        if (is_named_as_trace(path)) {
            give_error(walk, path, "cannot follow the link");
        }
    } else if (is_named_as_trace(path)) {
        give(walk, path,
             S_ISREG(info.st_mode) ? NULL : "not a regular file; name it directly to check it");
    } else if (S_ISREG(info.st_mode) && starts_as_trace(path)) {
        give(walk, path, NULL);
    }
}

static void step(struct walk *walk) {
    struct level *level = &walk->levels[walk->depth - 1];
    if (walk->stopped || level->next == level->count) {
        leave(walk);
        return;
    }
    const char *name = level->entries[level->next++]->d_name;
    size_t length = strlen(level->path);
    size_t size = length + strlen(name) + 2;
    char *path = malloc(size);
    if (path == NULL) {
        give(walk, level->path, "out of memory");
        return;
    }
    snprintf(path, size, "%s%s%s", level->path, level->path[length - 1] == '/' ? "" : "/", name);
    consider(walk, path);
    free(path);
}

void each_trace(const char *path, trace_fn *visit, void *context) {
    struct stat info;
    if (strcmp(path, "-") == 0 || stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        (void)visit(context, path, NULL);
        return;
    }
    struct walk walk = {.visit = visit, .context = context};
    enter(&walk, path);
    while (walk.depth != 0) {
        step(&walk);
    }
    if (!walk.found) {
        give(&walk, path,
             "no trace in this folder: no file under it is named *.fxt or starts with FXT's magic");
    }
}
