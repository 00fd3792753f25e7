/* Compression formats: how to tell them, and how to decode the ones that can be read. */
#ifndef FXL_INPUT_CODEC_H
#define FXL_INPUT_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FXL_SIGNATURE_SIZE = 10, /* the longest that fxl_codec_for looks at */
    FXL_HEAD_BYTES = 18,     /* the longest header of a zstd frame */
    FXL_TAIL_BYTES = 4,      /* a gzip member's size, or a zstd frame's checksum */
    /* This many zeros at the end of a compressed file were never written; fewer may be content. */
    FXL_ZERO_TAIL_BYTES = 64,
    FXL_ZSTD_WINDOW_LOG = 27 /* 128 MiB: what `zstd --long` writes, and all that `zstd -d` allows */
};

/* A decoder fills in the second half, also when it fails. */
struct fxl_transfer {
    const uint8_t *in;
    size_t in_length; /* may be 0; without `ends_with_checksum`, only at the file's end */
    uint8_t *out;
    size_t out_capacity;

    size_t consumed;
    size_t produced;
    const char *problem;
};

enum fxl_decoded {
    FXL_DECODED_PART,
    FXL_DECODED_MEMBER, /* a member is complete, and all of it has come out */
    FXL_DECODED_CORRUPT,
    FXL_DECODED_UNREADABLE, /* the header asks for what this reader lacks */
    FXL_DECODED_FAILED      /* the stream may be sound, but cannot be decoded here */
};

struct fxl_codec {
    const char *name;
    const char *member;      /* what the format calls one of its concatenated parts */
    bool zero_padded;        /* the format's own tool accepts zeros after the last member */
    bool ends_with_checksum; /* always, so zeros that reach the file's end hold no content */
    size_t header_bytes;     /* before the first member */
    /* For a format whose members do not start with its signature. */
    bool (*starts_member)(const uint8_t *bytes, size_t length, uint64_t position);
    /* For a format that can be read on after damage: the first bytes of a member with content, at
     * most FXL_TAIL_BYTES; and the size of content that its head or its tail states, or 0. */
    const char *signature;
    uint64_t (*stated_size)(const uint8_t *head, const uint8_t *tail);
    /* Either why it cannot be read, or the four functions. */
    const char *refusal;
    void *(*create)(void);
    void (*destroy)(void *decoder);
    void (*begin_member)(void *decoder);
    enum fxl_decoded (*decode)(void *decoder, struct fxl_transfer *transfer);
};

extern const struct fxl_codec fxl_gzip_codec;
extern const struct fxl_codec fxl_snappy_codec;
extern const struct fxl_codec fxl_zstd_codec;

/* The format that these bytes start, or NULL. Fewer than FXL_SIGNATURE_SIZE must be all there is.
 */
const struct fxl_codec *fxl_codec_for(const uint8_t *bytes, size_t length);

/* The codec for Brotli if these bytes decode to the start of an apitrace stream, or NULL. */
const struct fxl_codec *fxl_try_brotli(const uint8_t *bytes, size_t length);

#endif
