/* A whole trace to text: push its bytes in pieces of any size. */
#ifndef FXT_TEXT_DUMP_H
#define FXT_TEXT_DUMP_H

#include <fxtlint/parser.h>

#include "text/line.h"

struct fxt_text_dump_setup {
    enum fxt_text_form form;
    fxt_text_sink_fn *sink;
    void *sink_context;
    fxtlint_finding_fn *on_error; /* may be NULL; gets the first few errors of each rule */
    void *error_context;
};

struct fxt_text_dumper;

/* Returns NULL without memory. */
struct fxt_text_dumper *fxt_text_dumper_new(const struct fxt_text_dump_setup *setup);
void fxt_text_dumper_free(struct fxt_text_dumper *dumper);

/* A failure is final. Only finish returns INVALID: the trace has errors, and what could be read of
 * it was printed. */
enum fxt_text_status fxt_text_dumper_push(struct fxt_text_dumper *dumper, const uint8_t *bytes,
                                          size_t length);
/* As fxl_parser_interrupt. */
enum fxt_text_status fxt_text_dumper_interrupt(struct fxt_text_dumper *dumper, const char *detail,
                                               uint64_t missing);
enum fxt_text_status fxt_text_dumper_finish(struct fxt_text_dumper *dumper,
                                            enum fxtlint_ending ending, const char *detail);

uint64_t fxt_text_dumper_error_count(const struct fxt_text_dumper *dumper);

/* One line on a LIMIT or NO_MEMORY. */
const char *fxt_text_dumper_failure(const struct fxt_text_dumper *dumper);

#endif
