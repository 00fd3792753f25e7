#define ACCEPT_BIG_ENDIAN true
#include "fxt/accept/portable.h"

const uint8_t *fxl_skip_big_endian_events(struct fxtlint_parser *parser, const uint8_t *at) {
    return skip_events(parser, at);
}
