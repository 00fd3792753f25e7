#include "text/parse_keys.h"

#include <stdio.h>
#include <string.h>

#include "core/words.h"

bool fxt_text_refuse_raw_only(struct fxt_text_reader *reader, const char *what) {
    return TEXT_REFUSE(&reader->problem,
                       "%s belongs to the raw form, whose first line is "
                       "{\"type\": \"raw\", \"byte_order\": \"little\"}",
                       what);
}

static bool read_string(struct fxt_text_reader *reader, const struct fxl_json *json,
                        const struct text_key *key, struct fxt_string *string) {
    bool has_reference = key->value == VALUE_STRING;
    if (has_reference && fxt_text_is_wrapper(json, "ref", 1)) {
        uint64_t ref = 0;
        bool read = reader->form == FXT_TEXT_RAW
                        ? fxt_text_read_unsigned(fxl_json_get(json, "ref"), 0, FXT_INLINE_STRING,
                                                 &ref, &reader->problem)
                        : fxt_text_refuse_raw_only(reader, "a reference");
        *string = (struct fxt_string){.text = "", .ref = (uint16_t)ref};
        return read;
    }
    struct fxt_bytes bytes = {0};
    if (!fxt_text_read_bytes(json, SPELLED_AS_TEXT, key->max, &reader->arena, &bytes,
                             &reader->problem)) {
        return false;
    }
    *string = (struct fxt_string){.text = (const char *)bytes.data, .length = bytes.length};
    if (has_reference && reader->form == FXT_TEXT_RAW && bytes.length > 0) {
        string->ref = (uint16_t)(FXT_INLINE_STRING | bytes.length);
    }
    return true;
}

static bool read_binary(struct fxt_text_reader *reader, const struct fxl_json *json,
                        const struct text_key *key, void *owner) {
    struct fxt_bytes *bytes = (void *)((char *)owner + key->offset);
    enum text_spelling words = reader->big_endian ? SPELLED_AS_BIG_WORDS : SPELLED_AS_LITTLE_WORDS;
    bool read = fxt_text_read_bytes(json, key->value == VALUE_WORDS ? words : SPELLED_AS_HEX,
                                    key->max, &reader->arena, bytes, &reader->problem);
    if (key->value == VALUE_PAYLOAD) {
        ((struct fxt_record *)owner)->as.blob.length = bytes->length;
    }
    return read;
}

static bool read_word(struct fxt_text_reader *reader, const struct fxl_json *json, uint64_t *word) {
    struct fxt_bytes bytes = {0};
    if (!fxt_text_read_bytes(json, SPELLED_AS_BIG_WORDS, FXT_WORD_BYTES, &reader->arena, &bytes,
                             &reader->problem)) {
        return false;
    }
    if (bytes.length == 0) {
        return fxt_text_expected(json, "one word", &reader->problem);
    }
    *word = fxl_load(bytes.data, true);
    return true;
}

static bool read_integer(struct fxt_text_reader *reader, const struct fxl_json *json,
                         const struct text_key *key, void *owner) {
    uint64_t value = 0;
    if (!fxt_text_read_unsigned(json, key->min, key->max, &value, &reader->problem)) {
        return false;
    }
    if (key->value == VALUE_NUMBER || key->value == VALUE_WIDE) {
        fxt_text_set_number(owner, key, value);
        return true;
    }
    struct fxt_thread *thread = (void *)((char *)owner + key->offset);
    if (thread->ref != 0) {
        return TEXT_REFUSE(&reader->problem, "the thread is already given by a reference");
    }
    if (key->value == VALUE_THREAD_REF) {
        thread->ref = (uint8_t)value;
    } else {
        *(key->value == VALUE_PID ? &thread->pid : &thread->tid) = value;
    }
    if (key->value == VALUE_INLINE_TID) {
        ((struct fxt_record *)owner)->as.userspace_object.inline_tid = true;
    }
    return true;
}

/* Any value but a list, which read_list takes. */
static bool read_value(struct fxt_text_reader *reader, const struct fxl_json *json,
                       const struct text_key *key, void *owner) {
    struct text_problem *problem = &reader->problem;
    void *member = (char *)owner + key->offset;
    switch (key->value) {
    case VALUE_INT32:
    case VALUE_INT64:
        return fxt_text_read_signed(json, key->max, member, problem);
    case VALUE_DOUBLE:
        return fxt_text_read_double(json, &((struct fxt_argument *)owner)->as.uint_value, problem);
    case VALUE_BOOL:
        *(bool *)member = fxl_json_is_true(json);
        return fxl_json_is(json, FXL_JSON_BOOL) ||
               fxt_text_expected(json, "true or false", problem);
    case VALUE_NONE:
        return fxl_json_is(json, FXL_JSON_NULL) || fxt_text_expected(json, "null", problem);
    case VALUE_BYTE_ORDER:
        *(bool *)member = fxl_json_equals(json, "big");
        return fxl_json_equals(json, "big") || fxl_json_equals(json, "little") ||
               fxt_text_expected(json, "\"little\" or \"big\"", problem);
    case VALUE_TEXT:
    case VALUE_STRING:
        return read_string(reader, json, key, member);
    case VALUE_BYTES:
    case VALUE_PAYLOAD:
    case VALUE_WORDS:
        return read_binary(reader, json, key, owner);
    case VALUE_WORD:
        return read_word(reader, json, member);
    case VALUE_ARGUMENTS:
    case VALUE_FRAMES:
    case VALUE_PATCHES:
        return true;
    default:
        return read_integer(reader, json, key, owner);
    }
}

static bool refuse_key(struct fxt_text_reader *reader, const struct text_type *type,
                       const struct text_key *known) {
    if (known->name && reader->form == FXT_TEXT_RESOLVED) {
        return fxt_text_refuse_raw_only(reader, "this key");
    }
    if (known->name) {
        return TEXT_REFUSE(&reader->problem, "in the raw form, a provider_section line sets it");
    }
    if (strcmp(reader->problem.key, "incomplete") == 0) {
        return TEXT_REFUSE(&reader->problem, "the dumped trace was cut inside this record");
    }
    char names[256] = "";
    size_t used = 0;
    for (const struct text_key *key = type->keys; key->name && used < sizeof names; key++) {
        if (fxt_text_in_form(key->flags, reader->form)) {
            used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "",
                                     key->name);
        }
    }
    return TEXT_REFUSE(&reader->problem, "unknown key; \"%s\" has %s", type->name, names);
}

static bool check_key_names(struct fxt_text_reader *reader, const struct fxl_json *object,
                            const struct text_type *type) {
    FXL_JSON_FOR_EACH (member, object) {
        const char *name = member->key;
        if (name[0] == '#' || (type != &fxt_text_patch_type && strcmp(name, "type") == 0)) {
            continue;
        }
        const struct text_key *key = type->keys;
        while (key->name && strcmp(key->name, name) != 0) {
            key++;
        }
        if (!key->name || !fxt_text_in_form(key->flags, reader->form)) {
            reader->problem.key = name;
            return refuse_key(reader, type, key);
        }
    }
    return true;
}

static bool may_be_absent(const struct text_key *key, const void *owner) {
    if (key->value == VALUE_PID || key->value == VALUE_TID) {
        return ((const struct fxt_thread *)fxt_text_member(owner, key))->ref != 0;
    }
    return key->flags & OPTIONAL;
}

static bool read_keys(struct fxt_text_reader *reader, const struct fxl_json *object,
                      const struct text_type *type, void *owner) {
    if (!check_key_names(reader, object, type)) {
        return false;
    }
    for (const struct text_key *key = type->keys; key->name; key++) {
        const struct fxl_json *json = fxl_json_get(object, key->name);
        reader->problem.key = key->name;
        if (json) {
            if (!read_value(reader, json, key, owner)) {
                return false;
            }
        } else if (!may_be_absent(key, owner)) {
            return TEXT_REFUSE(&reader->problem, "missing; \"%s\" needs it", type->name);
        }
    }
    reader->problem.key = NULL;
    return true;
}

const struct text_type *fxt_text_read_type(struct fxt_text_reader *reader,
                                           const struct fxl_json *object,
                                           const struct text_type *types, const char *examples) {
    const struct fxl_json *name = fxl_json_get(object, "type");
    reader->problem.key = "type";
    if (!name) {
        TEXT_REFUSE(&reader->problem, "missing");
        return NULL;
    }
    for (const struct text_type *type = types; type->name; type++) {
        if (fxl_json_equals(name, type->name)) {
            return type;
        }
    }
    fxt_text_expected(name, examples, &reader->problem);
    return NULL;
}

static bool read_item(struct fxt_text_reader *reader, const struct fxl_json *json,
                      enum text_value list, void *item) {
    if (list == VALUE_FRAMES) {
        return fxt_text_read_unsigned(json, 0, UINT64_MAX, item, &reader->problem);
    }
    if (!fxl_json_is(json, FXL_JSON_OBJECT)) {
        return fxt_text_expected(json, "an object", &reader->problem);
    }
    if (list == VALUE_PATCHES) {
        return read_keys(reader, json, &fxt_text_patch_type, item);
    }
    const struct text_type *type =
        fxt_text_read_type(reader, json, fxt_text_argument_types,
                           "a type of argument such as \"int32\" or \"string\"");
    if (type) {
        ((struct fxt_argument *)item)->type = type->number;
    }
    return type && read_keys(reader, json, type, item);
}

/* Returns the items, or NULL if there are none or there is a problem. */
static const void *read_list(struct fxt_text_reader *reader, const struct text_key *key,
                             size_t item_size, size_t *count) {
    struct text_problem *problem = &reader->problem;
    const struct fxl_json *json = fxl_json_get(reader->json, key->name);
    if (!json) {
        return NULL;
    }
    problem->key = key->name;
    if (!fxl_json_is(json, FXL_JSON_ARRAY)) {
        fxt_text_expected(json, "an array", problem);
        return NULL;
    }
    *count = json->count;
    if (*count > key->max) {
        TEXT_REFUSE(problem, "has %zu items, but the format holds at most %u", *count,
                    (unsigned)key->max);
        return NULL;
    }
    char *items = *count ? fxt_text_allocate(&reader->arena, *count * item_size, problem) : NULL;
    problem->key = NULL;
    problem->list = key->name;
    problem->item = 0;
    for (const struct fxl_json *item = json->first; items && item;
         item = item->next, problem->item++) {
        if (!read_item(reader, item, key->value, items + problem->item * item_size)) {
            return NULL;
        }
    }
    problem->list = NULL;
    return items;
}

bool fxt_text_read_members(struct fxt_text_reader *reader, const struct text_type *type,
                           struct fxt_text_line *line) {
    struct fxt_record *record = &line->record;
    if (!read_keys(reader, reader->json, type, line)) {
        return false;
    }
    for (const struct text_key *key = type->keys; key->name; key++) {
        if (key->value == VALUE_ARGUMENTS) {
            record->arguments =
                read_list(reader, key, sizeof *record->arguments, &record->argument_count);
        } else if (key->value == VALUE_FRAMES) {
            record->as.backtrace.frames =
                read_list(reader, key, sizeof(uint64_t), &record->as.backtrace.frame_count);
        } else if (key->value == VALUE_PATCHES) {
            line->patches = read_list(reader, key, sizeof *line->patches, &line->patch_count);
        }
    }
    return reader->problem.status == FXT_TEXT_OK;
}
