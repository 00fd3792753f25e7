#include "runner/known.h"

#include <errno.h>
#include <string.h>

#include "cases/random.h"
#include "common/escape.h"
#include "common/output.h"

enum {
    MAX_FILE_BYTES = 16 << 20
};

static const char *name_on(struct pool *pool, struct fxt_bytes line) {
    char *name = pool_copy(pool, line.data, line.length);
    name += strspn(name, " \t");
    size_t length = strcspn(name, "#");
    while (length > 0 && (name[length - 1] == ' ' || name[length - 1] == '\t')) {
        length--;
    }
    name[length] = '\0';
    return name;
}

static bool is_case(const struct catalog *catalog, const char *name) {
    /* Those of other seeds are cases too. */
    bool found = strncmp(name, RANDOM_GROUP, strlen(RANDOM_GROUP)) == 0;
    for (size_t i = 0; i < catalog->count && !found; i++) {
        found = strcmp(catalog->cases[i].name, name) == 0;
    }
    return found;
}

bool known_read(struct known *known, struct settings *settings, const struct catalog *catalog) {
    struct pool *pool = &settings->pool;
    struct fxt_bytes rest = {0};
    if (!pool_read_file(pool, settings->known_path, MAX_FILE_BYTES, &rest) &&
        !(errno == ENOENT && settings->update_known)) {
        complain(PROGRAM, "cannot read %s: %s%s", settings->known_path, strerror(errno),
                 errno == ENOENT ? "; --update-known-failures makes it" : "");
        return false;
    }
    skip_byte_order_mark(&rest);
    for (struct known_line line = {0}; next_line(&rest, &line.text);) {
        line.name = name_on(pool, line.text);
        line.stale = *line.name && !is_case(catalog, line.name) ? "there is no such case" : NULL;
        known->lines = pool_grow(pool, known->lines, known->count, sizeof line);
        known->lines[known->count++] = line;
    }
    return true;
}

void known_match(struct known *known, struct result *result) {
    static const char *const reasons[VERDICT_COUNT] = {[VERDICT_PASS] = "it passes",
                                                       [VERDICT_UNSUPPORTED] = "it is unsupported",
                                                       [VERDICT_OBSERVED] = "it is not graded"};
    for (size_t i = 0; i < known->count; i++) {
        if (strcmp(known->lines[i].name, result->name) == 0) {
            result->known = true;
            known->lines[i].stale = reasons[result->verdict];
        }
    }
}

bool known_write(const struct known *known, const char *path, const struct result *results,
                 size_t count) {
    struct output output;
    if (!output_open(&output, PROGRAM, path)) {
        return false;
    }
    for (size_t i = 0; i < known->count; i++) {
        if (!known->lines[i].stale) {
            fwrite(known->lines[i].text.data, 1, known->lines[i].text.length, output.stream);
            fputc('\n', output.stream);
        }
    }
    for (const struct result *result = results; result < results + count; result++) {
        if (result->verdict == VERDICT_FAIL && !result->known) {
            fprintf(output.stream, "%s  # ", result->name);
            write_terminal_text(output.stream, result->message, strlen(result->message));
            fputc('\n', output.stream);
        }
    }
    return output_commit(&output);
}
