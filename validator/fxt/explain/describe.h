/* Records and their parts in plain words. */
#ifndef FXL_FXT_DESCRIBE_H
#define FXL_FXT_DESCRIBE_H

#include "core/reporter.h"
#include "format/types.h"
#include "fxt/decode/decode.h"

/* Such as: counter event "depth" in "queue" on thread 3/4 at 120 ticks, 7 words */
void fxl_describe_record(struct fxl_text *text, const struct fxl_decoded *decoded);

/* The same from the header alone, for a record that is gone or not whole. */
void fxl_describe_header(struct fxl_text *text, uint64_t header);

/* Such as: the name of argument 2 ("path") */
void fxl_describe_place(struct fxl_text *text, const struct fxl_decoded *decoded,
                        const struct fxl_place *place);
void fxl_describe_argument(struct fxl_text *text, const struct fxl_decoded *decoded, int position);

/* Puts a word into a finding, with every range of its bits labelled. */
void fxl_show_word(struct fxl_draft *draft, enum fxl_layout_id id, uint64_t value,
                   uint64_t bad_bits);

#endif
