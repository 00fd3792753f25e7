/* Reads the properties of JSON objects, and reports those that are missing, wrong or unknown. */
#include <errno.h>
#include <stdlib.h>

#include "ctf/ctf2/parser.h"

static const char *const type_names[] = {
    [FXL_JSON_STRING] = "a string", [FXL_JSON_ARRAY] = "an array", [FXL_JSON_OBJECT] = "an object"};

void ctf2_wrong_value(struct ctf2_parser *parser, const struct fxl_json *json, const char *wanted) {
    struct fxl_text found = {0};
    if (json->type == FXL_JSON_STRING) {
        fxl_text_quote(&found, json->text, json->length);
    } else if (json->type == FXL_JSON_ARRAY) {
        fxl_text_add(&found, "an array of ");
        fxl_text_count(&found, json->count, "item");
    } else {
        fxl_text_add(&found, "%.*s", FXL_QUOTED_BYTES,
                     json->type == FXL_JSON_OBJECT ? type_names[json->type] : json->text);
    }
    const char *unnamed = json->parent ? "this item" : "a fragment";
    CTF2_REPORT(parser, ATTRIBUTE_VALUE, json, "%s must be %s, not %s",
                json->key ? CTF2_QUOTE(parser, json->key) : unnamed, wanted, found.data);
}

const struct fxl_json *ctf2_as(struct ctf2_parser *parser, const struct fxl_json *json,
                               enum fxl_json_type type) {
    if (json && json->type != type) {
        ctf2_wrong_value(parser, json, type_names[type]);
        return NULL;
    }
    return json;
}

/* From -2^63 to 2^64 - 1, without a fraction or an exponent. */
static bool is_integer(const struct fxl_json *json, struct ctf2_integer *integer) {
    if (json->type != FXL_JSON_NUMBER) {
        return false;
    }
    bool has_minus = json->text[0] == '-';
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(json->text + has_minus, &end, 10);
    if (errno || *end || (has_minus && magnitude > UINT64_C(1) << 63)) {
        return false;
    }
    *integer =
        (struct ctf2_integer){has_minus ? 0 - magnitude : magnitude, has_minus && magnitude > 0};
    return true;
}

bool ctf2_integer(struct ctf2_parser *parser, const struct fxl_json *json,
                  struct ctf2_integer *integer) {
    if (json && !is_integer(json, integer)) {
        ctf2_wrong_value(parser, json, "an integer of at most 64 bits");
        return false;
    }
    return json != NULL;
}

static bool read_count(struct ctf2_parser *parser, const struct fxl_json *json, bool may_be_zero,
                       uint64_t *number) {
    struct ctf2_integer integer;
    if (!json) {
        return false;
    }
    if (!is_integer(json, &integer) || integer.is_negative || (integer.bits == 0 && !may_be_zero)) {
        ctf2_wrong_value(parser, json, may_be_zero ? "an unsigned integer" : "a positive integer");
        return false;
    }
    *number = integer.bits;
    return true;
}

bool ctf2_unsigned(struct ctf2_parser *parser, const struct fxl_json *json, uint64_t *number) {
    return read_count(parser, json, true, number);
}

bool ctf2_positive(struct ctf2_parser *parser, const struct fxl_json *json, uint64_t *number) {
    return read_count(parser, json, false, number);
}

bool ctf2_one_of(struct ctf2_parser *parser, const struct fxl_json *json, const char *const *words,
                 size_t *index) {
    if (!json) {
        return false;
    }
    for (size_t i = 0; words[i]; i++) {
        if (fxl_json_equals(json, words[i])) {
            *index = i;
            return true;
        }
    }
    struct fxl_text wanted = {0};
    for (size_t i = 0; words[i]; i++) {
        const char *joint = words[i + 1] ? ", " : " or ";
        fxl_text_add(&wanted, "%s\"%s\"", i > 0 ? joint : "", words[i]);
    }
    ctf2_wrong_value(parser, json, wanted.data);
    return false;
}

bool ctf2_open(struct ctf2_parser *parser, const struct fxl_json *json,
               struct ctf2_object *object) {
    object->parser = parser;
    object->json = ctf2_as(parser, json, FXL_JSON_OBJECT);
    object->known_count = 0;
    return object->json != NULL;
}

const struct fxl_json *ctf2_optional(struct ctf2_object *object, const char *key) {
    if (object->known_count == object->json->count) {
        return NULL;
    }
    const struct fxl_json *json = fxl_json_get(object->json, key);
    if (json) {
        object->known[object->known_count++] = json;
    }
    return json;
}

const struct fxl_json *ctf2_required(struct ctf2_object *object, const char *key) {
    const struct fxl_json *json = ctf2_optional(object, key);
    if (!json) {
        CTF2_REPORT(object->parser, MISSING_ATTRIBUTE, object->json,
                    "the property \"%s\" is missing", key);
    }
    return json;
}

void ctf2_close(struct ctf2_object *object) {
    if (object->known_count == object->json->count) {
        return;
    }
    const struct fxl_json *type = fxl_json_get(object->json, "type");
    bool has_type = object->known_count > 0 && object->known[0] == type;
    FXL_JSON_FOR_EACH (member, object->json) {
        size_t i = 0;
        while (i < object->known_count && object->known[i] != member) {
            i++;
        }
        if (i == object->known_count) {
            CTF2_REPORT(object->parser, UNKNOWN_PROPERTY, member, "%s is no property of %s%s",
                        CTF2_QUOTE(object->parser, member->key), has_type ? "the type " : "",
                        has_type ? CTF2_QUOTE(object->parser, type->text) : "this object");
        }
    }
}

const struct fxl_json *ctf2_first_extension(struct ctf2_object *object) {
    const struct fxl_json *spaces = ctf2_optional_as(object, "extensions", FXL_JSON_OBJECT);
    for (const struct fxl_json *space = spaces ? spaces->first : NULL; space; space = space->next) {
        if (ctf2_as(object->parser, space, FXL_JSON_OBJECT) && space->first) {
            return space->first;
        }
    }
    return NULL;
}

/* A preamble that declares an extension ends the job, so none is declared here. */
bool ctf2_close_extensible(struct ctf2_object *object) {
    ctf2_optional_as(object, "attributes", FXL_JSON_OBJECT);
    const struct fxl_json *extension = ctf2_first_extension(object);
    if (extension) {
        CTF2_REPORT(object->parser, EXTENSION, extension,
                    "the preamble does not declare the extension %s",
                    CTF2_QUOTE(object->parser, extension->key));
    }
    ctf2_close(object);
    return !extension;
}
