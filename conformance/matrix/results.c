#include "results.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "matrix.h"
#include "text/buffer.h"
#include "json/parse.h"

const char *const CELL_VERDICT_NAMES[] = {"pass", "fail", "observed", "unsupported", NULL};
static const char *const MODE_NAMES[] = {"reader", "writer", "provider", "exit-only", NULL};

/* An object of the document, or NULL for the file as a whole. */
struct place {
    const char *path;
    const struct fxl_json *object;
};

static bool refuse(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
static bool refuse(const struct place *place, const char *format, ...) {
    char reason[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    struct fxl_text way = {0};
    if (place->object != NULL) {
        fxl_json_add_path(&way, place->object);
    }
    complain(MATRIX_PROGRAM, "%s: %s%s%s", place->path, way.data, way.length ? ": " : "", reason);
    return false;
}

static bool read_stream(const struct place *file, FILE *stream, struct fxt_text_buffer *text) {
    uint8_t chunk[1 << 16];
    for (size_t size = 0; (size = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        if (text->length + size > (size_t)RESULTS_MAX_MIB << 20) {
            return refuse(file, "larger than the limit of %d MiB", RESULTS_MAX_MIB);
        }
        if (!fxt_text_append(text, chunk, size)) {
            return refuse(file, "out of memory");
        }
    }
    if (ferror(stream)) {
        return refuse(file, "%s", strerror(errno));
    }
    return text->length > 0 || refuse(file, "the file is empty");
}

static bool parse_text(struct place *file, struct fxt_text_buffer text, struct fxl_arena *arena) {
    static const struct fxl_json_rules rules = {.max_depth = RESULTS_MAX_NESTING,
                                                .max_values = RESULTS_MAX_VALUES,
                                                .max_keys = RESULTS_MAX_VALUES};
    struct fxl_json_failure failure;
    file->object = fxl_json_parse((const char *)text.data, text.length, &rules, arena, &failure);
    if (file->object != NULL) {
        return true;
    }
    if (failure.fault == FXL_JSON_LIMIT) {
        return refuse(file, "over the limit of %zu %s", failure.limit, failure.what);
    }
    return refuse(file, "line %zu, column %zu: %s%s", failure.place.line, failure.place.column,
                  failure.what,
                  failure.fault == FXL_JSON_SYNTAX ? "; results come from --format json" : "");
}

/* NULL, with a message, if the key is missing or has another type. */
static const struct fxl_json *member(const struct place *place, const char *key,
                                     enum fxl_json_type type) {
    static const char *const types[] = {"null", "boolean", "number", "string", "array", "object"};
    const struct fxl_json *value = fxl_json_get(place->object, key);
    if (!fxl_json_is(place->object, FXL_JSON_OBJECT)) {
        refuse(place, "not a JSON object");
    } else if (value == NULL) {
        refuse(place, "\"%s\" is missing", key);
    } else if (value->type != type) {
        refuse(place, "\"%s\" is of type %s, not %s", key, types[value->type], types[type]);
        return NULL;
    }
    return value;
}

static bool read_passage(const struct place *place, const char *key, struct passage *passage) {
    const struct fxl_json *value = member(place, key, FXL_JSON_STRING);
    if (value == NULL) {
        return false;
    }
    passage->bytes = value->text;
    passage->length = value->length;
    return true;
}

static bool read_label(const struct place *place, const char *key, struct passage *label) {
    return read_passage(place, key, label) &&
           (strlen(label->bytes) == label->length || refuse(place, "\"%s\" holds a NUL", key));
}

/* The value's position among the choices, or -1. */
static int read_choice(const struct place *place, const char *key, const char *const *choices) {
    struct passage word;
    if (!read_label(place, key, &word)) {
        return -1;
    }
    for (int i = 0; choices[i] != NULL; i++) {
        if (strcmp(word.bytes, choices[i]) == 0) {
            return i;
        }
    }
    refuse(place, "unknown %s \"%.60s\"", key, word.bytes);
    return -1;
}

static bool read_cell(const struct place *place, struct cell *cell) {
    if (!read_label(place, "name", &cell->name) ||
        !read_label(place, "requirement", &cell->requirement)) {
        return false;
    }
    int verdict = read_choice(place, "verdict", CELL_VERDICT_NAMES);
    const struct fxl_json *known = verdict < 0 ? NULL : member(place, "known", FXL_JSON_BOOL);
    if (known == NULL) {
        return false;
    }
    cell->verdict = (enum cell_verdict)verdict;
    cell->known = fxl_json_is_true(known);
    return read_passage(place, "message", &cell->message) &&
           read_passage(place, "expected", &cell->expected) &&
           read_passage(place, "observed", &cell->observed) &&
           read_passage(place, "stderr", &cell->errors) &&
           read_passage(place, "rerun", &cell->rerun);
}

static bool read_cells(const struct place *file, struct results *results) {
    const struct fxl_json *cases = member(file, "cases", FXL_JSON_ARRAY);
    if (cases == NULL) {
        return false;
    }
    results->cell_count = cases->count;
    if (results->cell_count == 0) {
        return refuse(file, "\"cases\" is empty");
    }
    results->cells = calloc(results->cell_count, sizeof *results->cells);
    if (results->cells == NULL) {
        return refuse(file, "out of memory");
    }
    struct cell *cell = results->cells;
    FXL_JSON_FOR_EACH (item, cases) {
        if (!read_cell(&(struct place){file->path, item}, cell++)) {
            return false;
        }
    }
    return true;
}

static bool read_cause(const struct place *place, const struct results *results,
                       struct listed_cause *cause) {
    struct passage smallest;
    if (!read_passage(place, "key", &cause->key) || !read_label(place, "smallest", &smallest)) {
        return false;
    }
    const struct fxl_json *cases = member(place, "cases", FXL_JSON_ARRAY);
    cause->symptoms = cases ? member(place, "symptoms", FXL_JSON_ARRAY) : NULL;
    if (cause->symptoms == NULL) {
        return false;
    }
    cause->count = cases->count;
    FXL_JSON_FOR_EACH (symptom, cause->symptoms) {
        if (symptom->type != FXL_JSON_STRING) {
            return refuse(place, "a symptom is not a string");
        }
    }
    for (size_t i = 0; i < results->cell_count; i++) {
        if (strcmp(results->cells[i].name.bytes, smallest.bytes) == 0) {
            cause->smallest = &results->cells[i];
            return true;
        }
    }
    return refuse(place, "\"smallest\" names no case");
}

static bool read_causes(const struct place *file, struct results *results) {
    if (fxl_json_get(file->object, "causes") == NULL) {
        return true;
    }
    const struct fxl_json *causes = member(file, "causes", FXL_JSON_ARRAY);
    if (causes == NULL) {
        return false;
    }
    results->causes = fxl_arena_take(&results->document, causes->count, sizeof *results->causes);
    if (results->causes == NULL) {
        return refuse(file, "out of memory");
    }
    FXL_JSON_FOR_EACH (item, causes) {
        if (!read_cause(&(struct place){file->path, item}, results,
                        &results->causes[results->cause_count++])) {
            return false;
        }
    }
    return true;
}

static bool read_heading(const struct place *file, struct results *results) {
    const struct fxl_json *version = member(file, "version", FXL_JSON_NUMBER);
    if (version == NULL) {
        return false;
    }
    if (strcmp(version->text, "1") != 0) {
        return refuse(file, "version %s, but this release reads version 1", version->text);
    }
    int mode = read_choice(file, "mode", MODE_NAMES);
    if (mode < 0) {
        return false;
    }
    results->mode = (enum results_mode)mode;
    const struct place implementation = {file->path,
                                         member(file, "implementation", FXL_JSON_OBJECT)};
    return implementation.object != NULL && read_passage(&implementation, "name", &results->name) &&
           read_passage(&implementation, "version", &results->version);
}

bool results_read(struct results *results, const char *path) {
    struct place file = {.path = path};
    *results = (struct results){.path = path};
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (stream == NULL) {
        return refuse(&file, "%s", strerror(errno));
    }
    struct fxt_text_buffer text = {0};
    bool read = read_stream(&file, stream, &text) && parse_text(&file, text, &results->document) &&
                read_heading(&file, results) && read_cells(&file, results) &&
                read_causes(&file, results);
    free(text.data);
    if (stream != stdin) {
        fclose(stream);
    }
    return read;
}

void results_release(struct results *results) {
    fxl_arena_free(&results->document);
    free(results->cells);
}
