/* Writes JSON to a stream as it comes, with its commas, quotes and escapes. */
#ifndef TOOLS_COMMON_EMITTER_H
#define TOOLS_COMMON_EMITTER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "core/compiler.h"

/* Set `stream` to start a document. Set `follows` too, to continue an object or an array that
 * already has a value. The caller checks the stream for errors. */
struct emitter {
    FILE *stream;
    bool follows;
    bool breaks_line;
    int indent;
};

/* The next value or closing bracket starts a new line, after this many spaces. */
void emit_line_break(struct emitter *json, int indent);

/* In all that follow, `key` is NULL for an item of an array and for the document itself. */

void emit_object(struct emitter *json, const char *key);
void emit_end_object(struct emitter *json);
void emit_array(struct emitter *json, const char *key);
void emit_end_array(struct emitter *json);

/* An object as an item of an array, on a new line. */
void emit_object_line(struct emitter *json, int indent);

/* Closes the outermost object, and ends its line. */
void emit_end_document(struct emitter *json);

/* Any bytes, escaped as write_json_string does. NULL gives null. */
void emit_text(struct emitter *json, const char *key, const char *text);
void emit_sized_text(struct emitter *json, const char *key, const void *text, size_t length);

void emit_number(struct emitter *json, const char *key, uint64_t number);
void emit_bool(struct emitter *json, const char *key, bool value);
void emit_null(struct emitter *json, const char *key);

/* A string that needs no escapes, such as a number that is too wide for a double. */
FXL_PRINTF(3) void emit_quoted(struct emitter *json, const char *key, const char *format, ...);

/* Starts a value that the caller then writes to the returned stream. */
FILE *emit_key(struct emitter *json, const char *key);

#endif
