#include "harness/json_check.h"

#include <json.h>
#include <string.h>

/* What json-c lets pass even when it is strict: a line feed in a string, and NaN or Infinity. */
static bool has_extension(struct fxt_bytes text) {
    bool in_string = false;
    for (size_t at = 0; at < text.length; at++) {
        uint8_t byte = text.data[at];
        if (in_string ? byte == '\n' : byte == 'N' || byte == 'I' || byte == '\'') {
            return true;
        }
        in_string ^= byte == '"';
        at += byte == '\\';
    }
    return false;
}

void require_json(struct fxt_bytes text, const char *property) {
    require_plain_text(text, property);
    struct json_tokener *tokener = json_tokener_new();
    REQUIRE(tokener, "the harness has memory");
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    struct json_object *object =
        json_tokener_parse_ex(tokener, (const char *)text.data, (int)text.length);
    if (!json_object_is_type(object, json_type_object) ||
        json_tokener_get_parse_end(tokener) != text.length || has_extension(text)) {
        property_failed(property, (const char *)text.data);
    }
    json_object_put(object);
    json_tokener_free(tokener);
}

void require_json_lines(struct fxt_bytes text, const char *property) {
    for (size_t at = 0, length = 0; at < text.length; at += length + 1) {
        const uint8_t *end = memchr(text.data + at, '\n', text.length - at);
        REQUIRE(end, property);
        length = (size_t)(end - text.data) - at;
        require_json((struct fxt_bytes){text.data + at, length}, property);
    }
}
