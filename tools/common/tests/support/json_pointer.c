#include "json_pointer.h"

json_object *json_at(json_object *root, const char *pointer) {
    json_object *found = NULL;
    require(json_pointer_get(root, pointer, &found) == 0, "no %s in %s", pointer,
            json_object_to_json_string(root));
    return found;
}

static json_object *typed_at(json_object *root, const char *pointer, json_type type) {
    json_object *found = json_at(root, pointer);
    require(json_object_is_type(found, type), "%s is no %s", pointer, json_type_to_name(type));
    return found;
}

const char *text_at(json_object *root, const char *pointer) {
    return json_object_get_string(typed_at(root, pointer, json_type_string));
}

int64_t number_at(json_object *root, const char *pointer) {
    return json_object_get_int64(typed_at(root, pointer, json_type_int));
}

size_t length_at(json_object *root, const char *pointer) {
    return json_object_array_length(typed_at(root, pointer, json_type_array));
}
