#include "common/emitter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "common/escape.h"

void emit_line_break(struct emitter *json, int indent) {
    json->breaks_line = true;
    json->indent = indent;
}

static void write_line_break(struct emitter *json) {
    if (json->breaks_line) {
        fprintf(json->stream, "\n%*s", json->indent, "");
        json->breaks_line = false;
    }
}

FILE *emit_key(struct emitter *json, const char *key) {
    if (json->follows) {
        fputs(json->breaks_line ? "," : ", ", json->stream);
    }
    write_line_break(json);
    if (key != NULL) {
        write_json_string(json->stream, key, strlen(key));
        fputs(": ", json->stream);
    }
    json->follows = true;
    return json->stream;
}

void emit_object(struct emitter *json, const char *key) {
    fputc('{', emit_key(json, key));
    json->follows = false;
}

void emit_object_line(struct emitter *json, int indent) {
    emit_line_break(json, indent);
    emit_object(json, NULL);
}

void emit_array(struct emitter *json, const char *key) {
    fputc('[', emit_key(json, key));
    json->follows = false;
}

static void close_with(struct emitter *json, const char *bracket) {
    write_line_break(json);
    fputs(bracket, json->stream);
    json->follows = true;
}

void emit_end_object(struct emitter *json) {
    close_with(json, "}");
}

void emit_end_array(struct emitter *json) {
    close_with(json, "]");
}

void emit_end_document(struct emitter *json) {
    close_with(json, "}\n");
}

void emit_sized_text(struct emitter *json, const char *key, const void *text, size_t length) {
    if (text == NULL) {
        emit_null(json, key);
    } else {
        write_json_string(emit_key(json, key), text, length);
    }
}

void emit_text(struct emitter *json, const char *key, const char *text) {
    emit_sized_text(json, key, text, text != NULL ? strlen(text) : 0);
}

void emit_number(struct emitter *json, const char *key, uint64_t number) {
    fprintf(emit_key(json, key), "%" PRIu64, number);
}

void emit_bool(struct emitter *json, const char *key, bool value) {
    fputs(value ? "true" : "false", emit_key(json, key));
}

void emit_null(struct emitter *json, const char *key) {
    fputs("null", emit_key(json, key));
}

void emit_quoted(struct emitter *json, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputc('"', emit_key(json, key));
    vfprintf(json->stream, format, arguments);
    fputc('"', json->stream);
    va_end(arguments);
}
