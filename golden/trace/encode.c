#include "trace/encode.h"

#include <string.h>

#include "core/words.h"
#include "format/encoder.h"

uint64_t *fxp_put_text(uint64_t *at, const char *text, size_t length) {
    size_t words = (size_t)fxt_words_for(length);
    uint64_t all_bits = 0;
    if (words == 0) {
        return at;
    }
    at[words - 1] = 0;
    memcpy(at, text, length);
    for (size_t i = 0; i < words; i++) {
        all_bits |= at[i];
    }
    if ((all_bits & UINT64_C(0x8080808080808080)) != 0) {
        fxl_replace_bad_utf8(at, length);
    }
    return at + words;
}

uint64_t fxp_words_of(const struct fxt_record *record) {
    struct fxl_misfit misfit;
    return fxl_measure(record, &misfit);
}

struct body {
    uint64_t header; /* 0 until it has come */
    uint8_t *next;
};

/* The encoder's first piece starts with the whole header. */
static bool put_after_header(void *context, const uint8_t *bytes, size_t length) {
    struct body *body = context;
    size_t skipped = body->header == 0 ? sizeof body->header : 0;
    memcpy(&body->header, bytes, skipped);
    memcpy(body->next, bytes + skipped, length - skipped);
    body->next += length - skipped;
    return true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the sink writes through it */
uint64_t fxp_put_body(uint64_t *place, const struct fxt_record *record) {
    struct body body = {.next = (uint8_t *)(place + 1)};
    const struct fxl_sink sink = {put_after_header, &body, fxl_host_is_big_endian()};
    fxl_encode_measured(record, fxp_words_of(record), &sink);
    return body.header;
}
