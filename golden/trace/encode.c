#include "trace/encode.h"

#include <string.h>

#include "core/words.h"
#include "format/encoder.h"

void fxp_mend_text(void *text, size_t length) {
    fxl_replace_bad_utf8(text, length);
}

void fxp_copy_cut(char *room, size_t size, const char *text) {
    size_t length = strnlen(text, size - 1);
    for (int i = 0; i < 3 && length > 0 && fxl_utf8_length((uint8_t)text[length]) == 0; i++) {
        length--;
    }
    memcpy(room, text, length);
    room[length] = '\0';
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
