#include "results.h"

#include <errno.h>
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "matrix.h"

const char *const CELL_VERDICT_NAMES[] = {"pass", "fail", "observed", "unsupported", NULL};
static const char *const MODE_NAMES[] = {"reader", "writer", "provider", "exit-only", NULL};

/* An object of the document, and how a message names it. */
struct place {
    const char *path;
    struct json_object *object;
    char prefix[40];
};

static bool refuse(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
static bool refuse(const struct place *place, const char *format, ...) {
    char reason[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    complain(MATRIX_PROGRAM, "%s: %s%s", place->path, place->prefix, reason);
    return false;
}

static bool parse_stream(struct place *file, FILE *stream, struct json_tokener *tokener) {
    enum json_tokener_error error = json_tokener_continue;
    char chunk[1 << 16];
    size_t offset = 0;
    for (size_t size = 0; (size = fread(chunk, 1, sizeof chunk - 1, stream)) > 0; offset += size) {
        if (offset + size > (size_t)RESULTS_MAX_MIB << 20) {
            return refuse(file, "larger than the limit of %d MiB", RESULTS_MAX_MIB);
        }
        chunk[size] = '\0';
        size_t used = 0;
        if (error == json_tokener_continue) {
            file->object = json_tokener_parse_ex(tokener, chunk, (int)size);
            error = json_tokener_get_error(tokener);
            used = json_tokener_get_parse_end(tokener);
        }
        if (error == json_tokener_error_depth) {
            return refuse(file, "nested deeper than the limit of %d", RESULTS_MAX_NESTING);
        }
        if (error != json_tokener_success && error != json_tokener_continue) {
            return refuse(file, "not JSON: %s at byte %zu; results come from --format json",
                          json_tokener_error_desc(error), offset + used);
        }
        used += strspn(chunk + used, " \t\r\n");
        if (error == json_tokener_success && used < size) {
            return refuse(file, "more follows the document, at byte %zu", offset + used);
        }
    }
    if (ferror(stream)) {
        return refuse(file, "%s", strerror(errno));
    }
    return error == json_tokener_success ||
           refuse(file, offset == 0 ? "the file is empty" : "the JSON is cut short");
}

static bool parse_file(struct place *file) {
    FILE *stream = strcmp(file->path, "-") == 0 ? stdin : fopen(file->path, "rb");
    if (stream == NULL) {
        return refuse(file, "%s", strerror(errno));
    }
    struct json_tokener *tokener = json_tokener_new_ex(RESULTS_MAX_NESTING);
    bool parsed = false;
    if (tokener == NULL) {
        refuse(file, "out of memory");
    } else {
        parsed = parse_stream(file, stream, tokener);
        json_tokener_free(tokener);
    }
    if (stream != stdin) {
        fclose(stream);
    }
    return parsed;
}

/* NULL, with a message, if the key is missing or has another type. */
static struct json_object *member(const struct place *place, const char *key, enum json_type type) {
    struct json_object *value = NULL;
    if (!json_object_is_type(place->object, json_type_object)) {
        refuse(place, "not a JSON object");
    } else if (!json_object_object_get_ex(place->object, key, &value)) {
        refuse(place, "\"%s\" is missing", key);
    } else if (!json_object_is_type(value, type)) {
        refuse(place, "\"%s\" is of type %s, not %s", key,
               json_type_to_name(json_object_get_type(value)), json_type_to_name(type));
        return NULL;
    }
    return value;
}

static bool read_passage(const struct place *place, const char *key, struct passage *passage) {
    struct json_object *value = member(place, key, json_type_string);
    if (value == NULL) {
        return false;
    }
    passage->bytes = json_object_get_string(value);
    passage->length = (size_t)json_object_get_string_len(value);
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
    struct json_object *known = verdict < 0 ? NULL : member(place, "known", json_type_boolean);
    if (known == NULL) {
        return false;
    }
    cell->verdict = (enum cell_verdict)verdict;
    cell->known = json_object_get_boolean(known);
    return read_passage(place, "message", &cell->message) &&
           read_passage(place, "expected", &cell->expected) &&
           read_passage(place, "observed", &cell->observed) &&
           read_passage(place, "stderr", &cell->errors) &&
           read_passage(place, "rerun", &cell->rerun);
}

static bool read_cells(const struct place *file, struct results *results) {
    struct json_object *cases = member(file, "cases", json_type_array);
    if (cases == NULL) {
        return false;
    }
    results->cell_count = json_object_array_length(cases);
    if (results->cell_count == 0) {
        return refuse(file, "\"cases\" is empty");
    }
    results->cells = calloc(results->cell_count, sizeof *results->cells);
    if (results->cells == NULL) {
        return refuse(file, "out of memory");
    }
    for (size_t i = 0; i < results->cell_count; i++) {
        struct place place = {file->path, json_object_array_get_idx(cases, i), ""};
        snprintf(place.prefix, sizeof place.prefix, "cases[%zu]: ", i);
        if (!read_cell(&place, &results->cells[i])) {
            return false;
        }
    }
    return true;
}

static bool read_heading(const struct place *file, struct results *results) {
    struct json_object *version = member(file, "version", json_type_int);
    if (version == NULL) {
        return false;
    }
    if (json_object_get_int64(version) != 1) {
        return refuse(file, "version %s, but this release reads version 1",
                      json_object_get_string(version));
    }
    int mode = read_choice(file, "mode", MODE_NAMES);
    if (mode < 0) {
        return false;
    }
    results->mode = (enum results_mode)mode;
    const struct place implementation = {
        file->path, member(file, "implementation", json_type_object), "implementation: "};
    return implementation.object != NULL && read_passage(&implementation, "name", &results->name) &&
           read_passage(&implementation, "version", &results->version);
}

bool results_read(struct results *results, const char *path) {
    struct place file = {.path = path};
    bool parsed = parse_file(&file);
    *results = (struct results){.path = path, .document = file.object};
    return parsed && read_heading(&file, results) && read_cells(&file, results);
}

void results_release(struct results *results) {
    json_object_put(results->document);
    free(results->cells);
}
