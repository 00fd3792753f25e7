/* Lines to records. */
#ifndef FXT_TEXT_PARSE_H
#define FXT_TEXT_PARSE_H

#include "text/line.h"

/* Reads the lines of one file, in order: the first tells the form. */
struct fxt_text_reader;

/* Returns NULL without memory. */
struct fxt_text_reader *fxt_text_reader_new(void);
void fxt_text_reader_free(struct fxt_text_reader *reader);

/* The text need not be terminated, and may have its line ending. What `line` points to is valid
 * until the next call. After a failure the reader can go on with the next line. */
enum fxt_text_status fxt_text_parse(struct fxt_text_reader *reader, const char *text, size_t length,
                                    struct fxt_text_line *line);

/* Why the latest line was refused, such as: line 3, key "args[0].value": expected ...
 * The encoder adds what it finds wrong with that line. */
struct text_problem *fxt_text_reader_problem(struct fxt_text_reader *reader);

#endif
