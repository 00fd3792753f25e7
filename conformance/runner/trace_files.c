#include "runner/trace_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/map.h"
#include "input/input.h"
#include "runner/grading/traces.h"

enum {
    MAX_TOTAL_MIB = 1024
};

struct collection {
    struct catalog *catalog;
    struct fxl_map paths; /* those that have a case */
    uint64_t bytes;
};

static bool refuse(const char *path, const char *reason) {
    complain(PROGRAM, "cannot use the trace %s: %s", path, reason);
    return false;
}

/* A fuzzer's input may only look compressed, so one that does not unpack is taken as it is. */
static bool read_trace(struct pool *pool, const char *path, struct fxt_bytes *trace) {
    const size_t limit = (size_t)MAX_TRACE_MIB << 20;
    struct fxl_input *input = fxl_input_open(path, false);
    if (!input) {
        return false;
    }
    struct fxt_text_buffer buffer = {0};
    struct fxt_bytes piece;
    enum fxl_input_status status = FXL_INPUT_MORE;
    while (buffer.length <= limit &&
           (status = fxl_input_read(input, &piece.data, &piece.length)) == FXL_INPUT_MORE) {
        buffer_add(&buffer, piece.data, piece.length);
    }
    fxl_input_close(input);
    if (status == FXL_INPUT_END || (status == FXL_INPUT_CUT && buffer.length > 0)) {
        trace->length = buffer.length;
        trace->data = (const uint8_t *)buffer_to_pool(&buffer, pool);
        return true;
    }
    free(buffer.data);
    errno = EFBIG;
    return status != FXL_INPUT_MORE && pool_read_file(pool, path, limit, trace);
}

/* A name must fit on a line of a known-failures file, and be safe to print. */
static const char *case_name(struct pool *pool, const char *path) {
    struct fxt_text_buffer name = {0};
    buffer_add_text(&name, TRACE_GROUP);
    for (const char *at = path; *at; at++) {
        unsigned byte = (uint8_t)*at;
        if (byte <= ' ' || byte > '~' || strchr("#%:", *at)) {
            buffer_add_text(&name, pool_format(pool, "%%%02X", byte));
        } else {
            buffer_add(&name, at, 1);
        }
    }
    return buffer_to_pool(&name, pool);
}

static bool add_file(struct collection *collection, const char *path) {
    struct pool *pool = &collection->catalog->pool;
    bool *seen = allocated(fxl_map_at_bytes(&collection->paths, 0, 0, path, strlen(path)));
    if (*seen) {
        return true;
    }
    *seen = true;
    struct fxt_bytes trace;
    if (!read_trace(pool, path, &trace)) {
        return refuse(path, errno == EFBIG ? pool_format(pool,
                                                         "it is larger than %d MiB; `fxttool cut` "
                                                         "takes a part",
                                                         MAX_TRACE_MIB)
                                           : strerror(errno));
    }
    collection->bytes += trace.length;
    if (collection->bytes > (uint64_t)MAX_TOTAL_MIB << 20) {
        return refuse(path,
                      pool_format(pool, "the traces of one run hold up to %d MiB", MAX_TOTAL_MIB));
    }
    const char *problem = NULL;
    const struct family *family = family_of_trace(trace, pool, &problem);
    if (!family) {
        return refuse(path, pool_format(pool, "%s; `fxttool cut` takes a part", problem));
    }
    struct test_case test = trace_case(family, trace);
    test.key = path;
    add_case(collection->catalog, test, "%s", case_name(pool, path));
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool add_folder(struct collection *collection, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        return refuse(folder, strerror(errno));
    }
    bool added = true;
    size_t files = 0;
    for (int i = 0; i < count; i++) {
        const char *path =
            pool_format(&collection->catalog->pool, "%s%s%s", folder,
                        folder[strlen(folder) - 1] == '/' ? "" : "/", entries[i]->d_name);
        struct stat status;
        if (added && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            added = add_file(collection, path);
            files++;
        }
        free(entries[i]);
    }
    free((void *)entries);
    return added && (files > 0 || refuse(folder, "the folder has no files"));
}

bool add_trace_files(struct catalog *catalog, const struct words *paths) {
    struct collection collection = {.catalog = catalog, .paths = FXL_MAP_OF(bool, NULL)};
    bool added = true;
    for (size_t i = 0; i < paths->count && added; i++) {
        const char *path = paths->items[i];
        struct stat status;
        if (strcmp(path, "-") == 0) {
            added = add_file(&collection, path);
        } else if (stat(path, &status) != 0) {
            added = refuse(path, strerror(errno));
        } else {
            added = (S_ISDIR(status.st_mode) ? add_folder : add_file)(&collection, path);
        }
    }
    fxl_map_free(&collection.paths);
    return added;
}
