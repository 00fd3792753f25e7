#include "runner/known.h"

#include <errno.h>
#include <string.h>

#include "cases/random.h"
#include "common/escape.h"
#include "common/output.h"
#include "runner/trace_files.h"

enum {
    MAX_FILE_BYTES = 16 << 20
};

/* Between the message and what the user has to say. */
#define REMARK " # "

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

static const char *comment_on(struct pool *pool, struct fxt_bytes line) {
    const char *mark = strchr(pool_copy(pool, line.data, line.length), '#');
    return mark ? mark + 1 + strspn(mark + 1, " \t") : "";
}

static bool is_in_group(const char *name, const char *group) {
    return strncmp(name, group, strlen(group)) == 0;
}

static bool is_case(const struct catalog *catalog, const char *name) {
    /* Those of other seeds and other files are cases too. */
    bool found = is_in_group(name, RANDOM_GROUP) || is_in_group(name, TRACE_GROUP);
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
        line.comment = comment_on(pool, line.text);
        line.kind = kind_of_message(line.comment);
        line.stale = *line.name && !is_case(catalog, line.name) ? "there is no such case" : NULL;
        known->lines = pool_grow(pool, known->lines, known->count, sizeof line);
        known->lines[known->count++] = line;
    }
    return true;
}

/* A refusal is the mildest, as the user learns of it. Crashes, hangs and floods have no order. */
static bool is_worse(enum failure_kind now, enum failure_kind listed) {
    static const int gravity[FAILURE_KIND_COUNT] = {
        [FAILURE_REFUSAL] = 0, [FAILURE_WRONG] = 1, [FAILURE_LEAK] = 2,
        [FAILURE_CRASH] = 3,   [FAILURE_HANG] = 3,  [FAILURE_FLOOD] = 3};
    return listed != FAILURE_KIND_COUNT && now != listed && gravity[now] >= gravity[listed];
}

/* Lists from releases that ran every cut case, whatever was declared, still hold these. */
static bool is_excused(const struct result *result) {
    return result->verdict == VERDICT_UNSUPPORTED && is_in_group(result->name, "cut/");
}

void known_match(struct known *known, struct result *result) {
    static const char *const reasons[VERDICT_COUNT] = {[VERDICT_PASS] = "it passes",
                                                       [VERDICT_UNSUPPORTED] = "it is unsupported",
                                                       [VERDICT_OBSERVED] = "it is not graded"};
    for (size_t i = 0; i < known->count; i++) {
        struct known_line *line = &known->lines[i];
        if (strcmp(line->name, result->name) == 0) {
            if (result->verdict == VERDICT_FAIL && is_worse(result->symptom.kind, line->kind)) {
                result->known_as = failure_kind_names[line->kind];
            }
            result->known = !result->known_as;
            line->result = result;
            line->stale = is_excused(result) ? NULL : reasons[result->verdict];
        }
    }
}

/* `remark` is the user's. */
static void write_entry(FILE *stream, const struct result *result, const char *remark) {
    bool untold = kind_of_message(result->message) == FAILURE_KIND_COUNT;
    fprintf(stream, "%s  # %s", result->name, untold ? WRONG_RESULT : "");
    write_terminal_text(stream, result->message, strlen(result->message));
    fprintf(stream, "%s%s\n", *remark ? REMARK : "", remark);
}

static void write_line(FILE *stream, const struct known_line *line) {
    const struct result *result = line->result;
    if (line->stale || (result && result->verdict != VERDICT_FAIL)) {
        return;
    }
    if (!result || result->symptom.kind == line->kind) {
        fwrite(line->text.data, 1, line->text.length, stream);
        fputc('\n', stream);
    } else if (line->kind == FAILURE_KIND_COUNT) {
        write_entry(stream, result, line->comment);
    } else {
        const char *remark = strstr(line->comment, REMARK);
        write_entry(stream, result, remark ? remark + strlen(REMARK) : "");
    }
}

bool known_write(const struct known *known, const char *path, const struct result *results,
                 size_t count) {
    struct output output;
    if (!output_open(&output, PROGRAM, path)) {
        return false;
    }
    for (size_t i = 0; i < known->count; i++) {
        write_line(output.stream, &known->lines[i]);
    }
    for (const struct result *result = results; result < results + count; result++) {
        if (result->verdict == VERDICT_FAIL && !result->known && !result->known_as) {
            write_entry(output.stream, result, "");
        }
    }
    return output_commit(&output);
}
