#include "input/codec.h"

#ifdef FXL_HAVE_ZSTD

#include <zstd.h>
#include <zstd_errors.h>

_Static_assert(FXL_ZSTD_WINDOW_LOG == 27, "the message below states the limit");

static void *create(void) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (context != NULL) {
        ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, FXL_ZSTD_WINDOW_LOG);
    }
    return context;
}

static void destroy(void *decoder) {
    ZSTD_freeDCtx(decoder);
}

static void begin_member(void *decoder) {
    ZSTD_DCtx_reset(decoder, ZSTD_reset_session_only);
}

static enum fxl_decoded explain_error(size_t result, struct fxl_transfer *transfer) {
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_frameParameter_windowTooLarge:
        transfer->problem = "its window is over the limit of 128 MiB; pipe it through "
                            "`zstd -dc --long=31`";
        return FXL_DECODED_UNREADABLE;
    case ZSTD_error_dictionary_wrong:
        transfer->problem = "it needs a dictionary; pipe it through `zstd -dc -D DICTIONARY`";
        return FXL_DECODED_UNREADABLE;
    case ZSTD_error_memory_allocation:
        transfer->problem = "out of memory";
        return FXL_DECODED_FAILED;
    case ZSTD_error_checksum_wrong:
        transfer->consumed =
            transfer->in_length < FXL_TAIL_BYTES ? transfer->in_length : FXL_TAIL_BYTES;
        transfer->problem = ZSTD_getErrorName(result);
        return FXL_DECODED_CORRUPT;
    default:
        transfer->problem = ZSTD_getErrorName(result);
        return FXL_DECODED_CORRUPT;
    }
}

/* A call that fails does not say what it wrote first. So a call here either collects output or
 * takes input, never both, and no sound block is lost with a damaged one after it. */
static enum fxl_decoded decode(void *decoder, struct fxl_transfer *transfer) {
    ZSTD_inBuffer in = {transfer->in, 0, 0};
    ZSTD_outBuffer out = {transfer->out, transfer->out_capacity, 0};
    size_t result = ZSTD_decompressStream(decoder, &out, &in);
    if (!ZSTD_isError(result) && result != 0 && out.pos == 0 && transfer->in_length != 0) {
        in.size = transfer->in_length;
        out.size = 0;
        result = ZSTD_decompressStream(decoder, &out, &in);
    }
    transfer->consumed = in.pos;
    transfer->produced = out.pos;
    if (ZSTD_isError(result)) {
        return explain_error(result, transfer);
    }
    return result == 0 ? FXL_DECODED_MEMBER : FXL_DECODED_PART;
}

static uint64_t stated_size(const uint8_t *head, const uint8_t *tail) {
    (void)tail;
    unsigned long long size = ZSTD_getFrameContentSize(head, FXL_HEAD_BYTES);
    return size == ZSTD_CONTENTSIZE_UNKNOWN || size == ZSTD_CONTENTSIZE_ERROR ? 0 : size;
}

const struct fxl_codec fxl_zstd_codec = {
    .name = "zstd",
    .member = "frame",
    .signature = "\x28\xb5\x2f\xfd",
    .stated_size = stated_size,
    .create = create,
    .destroy = destroy,
    .begin_member = begin_member,
    .decode = decode,
};

#else

const struct fxl_codec fxl_zstd_codec = {
    .refusal = "this is a zstd file, and this build has no libzstd; pipe it through `zstd -dc`, or "
               "build with -Dzstd=enabled",
};

#endif
