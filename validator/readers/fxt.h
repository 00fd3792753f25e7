/* FXT's rules, for any reader whose input holds FXT records. */
#ifndef FXL_READERS_FXT_H
#define FXL_READERS_FXT_H

#include "readers/reader.h"

/* Pushes the records, twice if the parser asks, and finishes. `again`: another parser has had them.
 */
typedef struct fxl_outcome fxl_feed_fn(void *context, struct fxtlint_parser *parser, bool again);

/* Sets the check's results. */
void fxl_check_records(struct fxl_check *check, fxl_feed_fn *feed, void *context,
                       struct fxl_locator locator);

#endif
