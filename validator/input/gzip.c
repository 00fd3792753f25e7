#include "input/codec.h"

#ifdef FXL_HAVE_ZLIB

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WRAPPER = 16
};

static void *create(void) {
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream != NULL && inflateInit2(stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK) {
        free(stream);
        return NULL;
    }
    return stream;
}

static void destroy(void *decoder) {
    inflateEnd(decoder);
    free(decoder);
}

static void begin_member(void *decoder) {
    inflateReset(decoder);
}

static enum fxl_decoded decode(void *decoder, struct fxl_transfer *transfer) {
    z_stream *stream = decoder;
    stream->next_in = transfer->in;
    stream->avail_in = (uInt)transfer->in_length;
    stream->next_out = transfer->out;
    stream->avail_out = (uInt)transfer->out_capacity;
    int result = inflate(stream, Z_NO_FLUSH);
    transfer->consumed = transfer->in_length - stream->avail_in;
    transfer->produced = transfer->out_capacity - stream->avail_out;
    switch (result) {
    case Z_OK:
    case Z_BUF_ERROR:
        return FXL_DECODED_PART;
    case Z_STREAM_END:
        return FXL_DECODED_MEMBER;
    case Z_MEM_ERROR:
        transfer->problem = "out of memory";
        return FXL_DECODED_FAILED;
    default:
        transfer->problem = stream->msg != NULL ? stream->msg : zError(result);
        return FXL_DECODED_CORRUPT;
    }
}

static uint64_t stated_size(const uint8_t *head, const uint8_t *tail) {
    (void)head;
    return tail[0] | (uint32_t)tail[1] << 8 | (uint32_t)tail[2] << 16 | (uint32_t)tail[3] << 24;
}

const struct fxl_codec fxl_gzip_codec = {
    .name = "gzip",
    .member = "member",
    .zero_padded = true,
    .ends_with_checksum = true,
    .signature = "\x1f\x8b\x08",
    .stated_size = stated_size,
    .create = create,
    .destroy = destroy,
    .begin_member = begin_member,
    .decode = decode,
};

#else

const struct fxl_codec fxl_gzip_codec = {
    .refusal = "this is a gzip file, and this build has no zlib; pipe it through `gzip -dc`, or "
               "build with -Dzlib=enabled",
};

#endif
