/* Records and their parts in plain words. */
#ifndef FXL_FXT_DESCRIBE_H
#define FXL_FXT_DESCRIBE_H

#include "core/text.h"
#include "fxt/decode/decode.h"

const char *fxl_event_type_name(unsigned type);
const char *fxl_argument_type_name(unsigned type);

/* Such as: counter event "depth" in "queue" on thread 3/4 at 120 ticks, 7 words */
void fxl_describe_record(struct fxl_text *text, const struct fxl_decoded *decoded);

/* The same from the header alone, for a record that is gone or not whole. */
void fxl_describe_header(struct fxl_text *text, uint64_t header);

/* Such as: the name of argument 2 ("path") */
void fxl_describe_place(struct fxl_text *text, const struct fxl_decoded *decoded,
                        const struct fxl_place *place);
void fxl_describe_argument(struct fxl_text *text, const struct fxl_decoded *decoded, int position);

#endif
