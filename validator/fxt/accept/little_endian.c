#define ACCEPT_BIG_ENDIAN false
#include "fxt/accept/portable.h"

const uint8_t *fxl_skip_little_endian_events(struct fxl_acceptor *acceptor,
                                             struct fxl_timeline *timeline, const uint8_t *at) {
    return skip_events(acceptor, timeline, at);
}
