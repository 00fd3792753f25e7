/* json-c, held to RFC 8259 and kept from changing a value. */
#ifndef FXT_TEXT_STRICT_JSON_H
#define FXT_TEXT_STRICT_JSON_H

#include <json.h>

#include "text/problem.h"

/* Marks an integer that json-c would clamp or strip of its sign. With it, json-c takes the number
 * for a double and keeps its digits. */
#define TEXT_EXACT_SUFFIX "E0"

/* The object on a line, for the caller to put; or NULL, with a problem. */
struct json_object *fxt_text_parse_json(struct json_tokener *tokener, const char *text,
                                        size_t length, struct text_problem *problem);

/* The length of the JSON number that starts the text, or 0. */
size_t fxt_text_number_length(const char *text, size_t length);

/* The value of a hexadecimal digit, or -1. */
int fxt_text_hex_digit(char digit);

#endif
