/* Writes untrusted bytes so that they stay text. */
#ifndef TOOLS_COMMON_ESCAPE_H
#define TOOLS_COMMON_ESCAPE_H

#include <stddef.h>
#include <stdio.h>

/* For a terminal or a log. Control characters become \n, \x1b or \u202e, bytes that are not UTF-8
 * become \xff, and what a CI service would take for a command is broken up likewise. */
void write_terminal_text(FILE *stream, const char *text, size_t length);

/* Like write_terminal_text, but the nth of the `specials` becomes the nth of the `replacements`. */
void write_replacing(FILE *stream, const char *text, size_t length, const char *specials,
                     const char *const *replacements);

/* For an XML element or a value in double quotes. What XML cannot hold, and a line feed, is escaped
 * as for a terminal. */
void write_xml_text(FILE *stream, const char *text, size_t length);

/* Likewise for an element, where line feeds can stay. */
void write_xml_lines(FILE *stream, const char *text, size_t length);

/* A code span, in which no text is a link or a mention, and that can stand in a table. What could
 * end either is escaped as for a terminal. */
void write_markdown_code(FILE *stream, const char *text, size_t length);

/* A JSON string with its quotes, also safe to show in a terminal. Each byte that is not UTF-8
 * becomes U+FFFD: where that loses something, add write_json_hex. */
void write_json_string(FILE *stream, const char *text, size_t length);

/* A JSON string of two hexadecimal digits per byte. */
void write_json_hex(FILE *stream, const void *bytes, size_t length);

#endif
