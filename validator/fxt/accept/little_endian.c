#define ACCEPT_BIG_ENDIAN false
#include "fxt/accept/portable.h"

const uint8_t *fxl_skip_little_endian_events(struct fxtlint_parser *parser, const uint8_t *at) {
    return skip_events(parser, at);
}
