#include "model/declaration.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/nearest.h"
#include "text/parse_value.h"

enum {
    MAX_FILE_BYTES = 1 << 20
};

struct reading {
    struct declaration *declaration;
    struct pool *pool;
    const char *path;
    const char *key;
    const struct fxl_json *value;
};

static bool contains(const char *const *list, const char *word) {
    while (*list && strcmp(*list, word) != 0) {
        list++;
    }
    return *list != NULL;
}

bool declares_type(const struct declaration *declaration, const char *type) {
    return !declaration->types || contains(declaration->types, type);
}

bool declares_argument_type(const struct declaration *declaration, unsigned type) {
    return type <= FXT_ARG_BLOB &&
           (!declaration->argument_types ||
            contains(declaration->argument_types, fxt_text_argument_types[type].name));
}

bool declares_key(const struct declaration *declaration, const char *type, const char *key) {
    size_t length = strlen(type);
    for (const char **lack = declaration->lacks; lack && *lack; lack++) {
        bool of_type = strncmp(*lack, type, length) == 0 && (*lack)[length] == '.';
        if (strcmp(*lack + (of_type ? length + 1 : 0), key) == 0) {
            return false;
        }
    }
    return true;
}

bool name_matches(const char *pattern, const char *name) {
    size_t length = strlen(pattern);
    return fnmatch(pattern, name, 0) == 0 || (length > 0 && strncmp(pattern, name, length) == 0 &&
                                              (name[length] == '/' || pattern[length - 1] == '/'));
}

const char *declared_exception(const struct declaration *declaration, const char *name) {
    for (const char **pair = declaration->unsupported; pair && *pair; pair += 2) {
        if (name_matches(pair[0], name)) {
            return pair[1];
        }
    }
    return NULL;
}

static bool expected(const struct reading *reading, const char *what) {
    complain(PROGRAM, "%s: \"%s\" takes %s", reading->path, reading->key, what);
    return false;
}

static bool is_one_of(const struct reading *reading, const char *word, const char *const *known) {
    if (contains(known, word)) {
        return true;
    }
    struct nearest nearest = {.word = word};
    while (*known) {
        nearest_offer(&nearest, *known++);
    }
    complain(PROGRAM, "%s: unknown name \"%s\"%s", reading->path, word,
             nearest.best ? pool_format(reading->pool, "; did you mean \"%s\"?", nearest.best)
                          : "");
    return false;
}

static const char *string_of(const struct fxl_json *json) {
    return fxl_json_is(json, FXL_JSON_STRING) ? json->text : NULL;
}

static bool read_label(const struct reading *reading, const char **label) {
    *label = string_of(reading->value);
    return *label || expected(reading, "a string");
}

static bool read_choice(const struct reading *reading, const char *no, const char *yes,
                        bool *chosen) {
    const char *word = string_of(reading->value);
    *chosen = word && strcmp(word, yes) == 0;
    return *chosen || (word && strcmp(word, no) == 0) ||
           expected(reading, pool_format(reading->pool, "\"%s\" or \"%s\"", no, yes));
}

struct names {
    const char **items;
    size_t count;
};

static void add_name(struct pool *pool, struct names *names, const char *name) {
    names->items = pool_grow(pool, (void *)names->items, names->count, sizeof *names->items);
    names->items[names->count++] = name;
}

/* The names of a table's types, or of their keys, and one more. */
static const char **known_names(struct pool *pool, const struct text_type *table, bool keys,
                                const char *more) {
    struct names names = {0};
    for (const struct text_type *type = table; type->name; type++) {
        if (!fxt_text_in_form(type->flags, FXT_TEXT_RESOLVED)) {
            continue;
        }
        if (!keys) {
            add_name(pool, &names, type->name);
        }
        for (const struct text_key *key = type->keys; keys && key->name; key++) {
            add_name(pool, &names, key->name);
            add_name(pool, &names, pool_format(pool, "%s.%s", type->name, key->name));
        }
    }
    add_name(pool, &names, more);
    add_name(pool, &names, NULL);
    return names.items;
}

static bool read_list(const struct reading *reading, const char *const *known, const char ***list) {
    if (!fxl_json_is(reading->value, FXL_JSON_ARRAY)) {
        return expected(reading, "an array of strings");
    }
    const char **words = pool_take(reading->pool, (reading->value->count + 1) * sizeof *words);
    *list = words;
    FXL_JSON_FOR_EACH (item, reading->value) {
        const char *word = string_of(item);
        if (!word) {
            return expected(reading, "an array of strings");
        }
        if (!is_one_of(reading, word, known)) {
            return false;
        }
        *words++ = word;
    }
    return true;
}

static bool read_exceptions(const struct reading *reading) {
    static const char wanted[] = "an object of patterns and reasons";
    if (!fxl_json_is(reading->value, FXL_JSON_OBJECT)) {
        return expected(reading, wanted);
    }
    struct names pairs = {0};
    FXL_JSON_FOR_EACH (member, reading->value) {
        const char *reason = string_of(member);
        if (!reason) {
            return expected(reading, wanted);
        }
        add_name(reading->pool, &pairs, member->key);
        add_name(reading->pool, &pairs, reason);
    }
    add_name(reading->pool, &pairs, NULL);
    reading->declaration->unsupported = pairs.items;
    return true;
}

static bool read_tick_rate(const struct reading *reading) {
    struct declaration *to = reading->declaration;
    const char *word = string_of(reading->value);
    to->own_rate = word && strcmp(word, "own") == 0;
    return to->own_rate || (word && strcmp(word, "given") == 0) ||
           fxt_text_read_unsigned(reading->value, 1, UINT64_MAX, &to->tick_rate,
                                  &(struct text_problem){0}) ||
           expected(reading, "\"given\", \"own\" or a number of ticks per second");
}

static bool read_member(const struct reading *reading) {
    static const char *const keys[] = {
        "name",        "version", "types",     "arg_types", "lacks",       "time", "tick_rate",
        "time_origin", "order",   "durations", "adds",      "unsupported", NULL};
    struct declaration *to = reading->declaration;
    struct pool *pool = reading->pool;
    const char *key = reading->key;
    if (strcmp(key, "name") == 0) {
        return read_label(reading, &to->name);
    }
    if (strcmp(key, "version") == 0) {
        return read_label(reading, &to->version);
    }
    if (strcmp(key, "types") == 0) {
        return read_list(reading, known_names(pool, fxt_text_line_types, false, NEW_TRACE),
                         &to->types);
    }
    if (strcmp(key, "arg_types") == 0) {
        return read_list(reading, known_names(pool, fxt_text_argument_types, false, NULL),
                         &to->argument_types);
    }
    if (strcmp(key, "lacks") == 0) {
        return read_list(reading, known_names(pool, fxt_text_line_types, true, "args.type"),
                         &to->lacks);
    }
    if (strcmp(key, "time") == 0) {
        return read_choice(reading, "ticks", "nanoseconds", &to->nanoseconds);
    }
    if (strcmp(key, "tick_rate") == 0) {
        return read_tick_rate(reading);
    }
    if (strcmp(key, "time_origin") == 0) {
        return read_choice(reading, "given", "earliest", &to->rebased);
    }
    if (strcmp(key, "adds") == 0) {
        const char *wanted = additions_read(&to->additions, pool, reading->value);
        return !wanted || expected(reading, wanted);
    }
    if (strcmp(key, "order") == 0) {
        return read_choice(reading, "file", "any", &to->any_order);
    }
    if (strcmp(key, "durations") == 0) {
        return read_choice(reading, "events", "paired", &to->paired);
    }
    return key[0] == '#' || (is_one_of(reading, key, keys) && read_exceptions(reading));
}

static const struct fxl_json *parse_document(struct pool *pool, const char *path, const char *text,
                                             size_t length) {
    static const char spaces[] = " \t\r\n";
    size_t start = strspn(text, spaces);
    while (length > start && strchr(spaces, text[length - 1])) {
        length--;
    }
    struct text_problem problem = {.line = 1};
    const struct fxl_json *json =
        fxt_text_parse_json(text + start, length - start, &pool->arena, &problem);
    if (!json) {
        complain(PROGRAM, "%s is not one JSON object; read as one line: %s", path, problem.message);
    }
    return json;
}

bool declaration_read(struct declaration *declaration, struct pool *pool, const char *path) {
    struct fxt_bytes text;
    if (!pool_read_file(pool, path, MAX_FILE_BYTES, &text)) {
        complain(PROGRAM, "cannot read the declaration %s: %s", path, strerror(errno));
        return false;
    }
    skip_byte_order_mark(&text);
    const struct fxl_json *json = parse_document(pool, path, (const char *)text.data, text.length);
    if (!json) {
        return false;
    }
    FXL_JSON_FOR_EACH (member, json) {
        if (!read_member(&(struct reading){declaration, pool, path, member->key, member})) {
            return false;
        }
    }
    declaration->nanoseconds = declaration->nanoseconds || declaration->tick_rate != 0;
    return true;
}
