/* Brotli has no signature, so it is taken only for what decodes to an apitrace stream. */
#include "input/codec.h"

#ifdef FXL_HAVE_BROTLI

#include <stdlib.h>

#include <brotli/decode.h>

#include "core/apitrace_start.h"

enum {
    /* The library gives up what it has decoded only when it runs out of input, and not when it
     * fails. Small steps keep the loss before damage small. */
    STEP_BYTES = 256
};

struct decoder {
    BrotliDecoderState *state;
};

static void *create(void) {
    return calloc(1, sizeof(struct decoder));
}

static void end_state(struct decoder *decoder) {
    if (decoder->state != NULL) {
        BrotliDecoderDestroyInstance(decoder->state);
    }
}

static void destroy(void *decoder) {
    end_state(decoder);
    free(decoder);
}

static bool starts_member(const uint8_t *bytes, size_t length, uint64_t position) {
    (void)bytes;
    return length > 0 && position == 0;
}

static void begin_member(void *context) {
    struct decoder *decoder = context;
    end_state(decoder);
    decoder->state = BrotliDecoderCreateInstance(NULL, NULL, NULL);
}

static enum fxl_decoded explain_error(BrotliDecoderErrorCode code, struct fxl_transfer *transfer) {
    bool no_memory = code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
                     code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES;
    transfer->problem = no_memory ? "out of memory" : "it does not decode";
    return no_memory ? FXL_DECODED_FAILED : FXL_DECODED_CORRUPT;
}

static enum fxl_decoded decode(void *context, struct fxl_transfer *transfer) {
    BrotliDecoderState *state = ((struct decoder *)context)->state;
    if (state == NULL) {
        return explain_error(BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES, transfer);
    }
    BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT;
    do {
        size_t left =
            BrotliDecoderHasMoreOutput(state) ? 0 : transfer->in_length - transfer->consumed;
        size_t step = left < STEP_BYTES ? left : STEP_BYTES;
        size_t room = transfer->out_capacity - transfer->produced;
        const uint8_t *in = transfer->in + transfer->consumed;
        uint8_t *out = transfer->out + transfer->produced;
        result = BrotliDecoderDecompressStream(state, &step, &in, &room, &out, NULL);
        transfer->consumed = (size_t)(in - transfer->in);
        transfer->produced = (size_t)(out - transfer->out);
    } while (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT &&
             transfer->consumed < transfer->in_length &&
             transfer->produced < transfer->out_capacity);
    if (result == BROTLI_DECODER_RESULT_ERROR) {
        return explain_error(BrotliDecoderGetErrorCode(state), transfer);
    }
    return result == BROTLI_DECODER_RESULT_SUCCESS ? FXL_DECODED_MEMBER : FXL_DECODED_PART;
}

static const struct fxl_codec brotli = {
    .name = "Brotli",
    .member = "stream",
    .starts_member = starts_member,
    .create = create,
    .destroy = destroy,
    .begin_member = begin_member,
    .decode = decode,
};

const struct fxl_codec *fxl_try_brotli(const uint8_t *bytes, size_t length) {
    uint8_t start[FXL_APITRACE_START_BYTES];
    struct fxl_transfer transfer = {
        .in = bytes, .in_length = length, .out = start, .out_capacity = sizeof start};
    struct decoder decoder = {0};
    begin_member(&decoder);
    decode(&decoder, &transfer);
    end_state(&decoder);
    return fxl_starts_apitrace(start, transfer.produced) ? &brotli : NULL;
}

#else

const struct fxl_codec *fxl_try_brotli(const uint8_t *bytes, size_t length) {
    (void)bytes;
    (void)length;
    return NULL;
}

#endif
