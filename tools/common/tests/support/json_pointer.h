/* Values of a JSON report, for tests. */
#ifndef TEST_SUPPORT_JSON_POINTER_H
#define TEST_SUPPORT_JSON_POINTER_H

#include <json.h>

#include "testing.h"

/* Each takes a JSON Pointer, such as "/files/0/errors", and fails if nothing is there. */
json_object *json_at(json_object *root, const char *pointer);
const char *text_at(json_object *root, const char *pointer);
int64_t number_at(json_object *root, const char *pointer);
size_t length_at(json_object *root, const char *pointer);

#endif
