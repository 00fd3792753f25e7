/* Gives a record callback the events that the accept path has found clean. */
#ifndef FXL_FXT_ACCEPT_HAND_ON_H
#define FXL_FXT_ACCEPT_HAND_ON_H

#include <fxtlint/parser.h>

#include "fxt/accept/accept.h"

enum {
    /* The most to accept before handing it on. The bytes are then still in the processor's cache,
     * and little work is lost if the callback stops. Any event fits. */
    FXL_HAND_ON_BYTES = 64 * 1024
};

struct fxl_receiver {
    fxtlint_record_fn *on_record;
    void *context;
};

/* `accepted` is what fxl_accept said of `input`, under this provider. If the callback stops, this
 * returns false, and `accepted` then ends with the record that it stopped at. */
bool fxl_hand_on(struct fxl_receiver receiver, const struct fxl_provider *provider,
                 const struct fxl_accept_input *input, struct fxl_accepted *accepted);

#endif
