/* Recovery from a buffer image. */
#ifndef FXL_PROVIDER_RECOVER_H
#define FXL_PROVIDER_RECOVER_H

#include "provider/image.h"

/* Like fxl_recover_input, for an image that is open. What is left out of the image comes to the
 * recovery's own callback too, and every offset is one in the image. The recovery's count of
 * records includes the image's `added_records`. */
struct fxl_outcome fxl_recover_image(struct fxtlint_recovery *recovery, struct fxl_image *image,
                                     fxl_progress_fn *on_progress, void *context);

#endif
