/* Records to lines. */
#ifndef FXT_TEXT_PRINT_H
#define FXT_TEXT_PRINT_H

#include "text/line.h"

struct fxt_text_printer;

/* Returns NULL without memory. */
struct fxt_text_printer *fxt_text_printer_new(enum fxt_text_form form, fxt_text_sink_fn *sink,
                                              void *context);
void fxt_text_printer_free(struct fxt_text_printer *printer);

/* Each of the rest returns false once the sink has failed. */

/* Prints the record's line, if the form has one for it. The line of a record whose source holds
 * only its start stays open for fxt_text_print_rest. */
bool fxt_text_print(struct fxt_text_printer *printer, const struct fxt_record *record);
bool fxt_text_print_rest(struct fxt_text_printer *printer, const uint8_t *bytes, size_t length);

/* Prints a line of the raw form that is no record: its header, words or bytes. */
bool fxt_text_print_literal(struct fxt_text_printer *printer, enum fxt_text_content content,
                            struct fxt_bytes bytes, bool big_endian);

/* Marks a line that is still open as incomplete, and hands all output to the sink. Printing may
 * go on afterwards. */
bool fxt_text_printer_finish(struct fxt_text_printer *printer);

#endif
