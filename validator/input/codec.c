#include "input/codec.h"

#include <string.h>

#include "core/array.h"

#define UNREAD(what, command)                                                                  \
    {                                                                                          \
        .refusal =                                                                             \
            "this is " what ", and only gzip and zstd are read; pipe it through `" command "`" \
    }

static const struct fxl_codec xz = UNREAD("an xz file", "xz -dc");
static const struct fxl_codec bzip2 = UNREAD("a bzip2 file", "bzip2 -dc");
static const struct fxl_codec lz4 = UNREAD("an lz4 file", "lz4 -dc");
static const struct fxl_codec zip = {
    .refusal = "this is a zip archive; unpack it, and give the trace or the folder that it holds"};

static const struct signature {
    const char *bytes;
    size_t length;
    size_t shortest; /* how much of it tells a stream that is cut inside the signature */
    const struct fxl_codec *codec;
} signatures[] = {
    {"\x1f\x8b", 2, 1, &fxl_gzip_codec},
    {"\x28\xb5\x2f\xfd", 4, 1, &fxl_zstd_codec},
    {"\3757zXZ\0", 6, 6, &xz},
    {"\x04\x22\x4d\x18", 4, 4, &lz4},
    {"PK\3\4", 4, 4, &zip},
    {"PK\5\6", 4, 4, &zip},
};

static bool agrees(const uint8_t *bytes, size_t length, const char *wanted, size_t wanted_length) {
    return memcmp(bytes, wanted, length < wanted_length ? length : wanted_length) == 0;
}

static bool starts_skippable_frame(const uint8_t *bytes, size_t length) {
    return length >= 2 && bytes[0] >> 4 == 5 && agrees(bytes + 1, length - 1, "\x2a\x4d\x18", 3);
}

static bool starts_bzip2(const uint8_t *bytes, size_t length) {
    return length >= 10 && memcmp(bytes, "BZh", 3) == 0 &&
           (memcmp(bytes + 4, "1AY&SY", 6) == 0 || memcmp(bytes + 4, "\x17rE8P\x90", 6) == 0);
}

/* Text can start with "at" too, but the length of a chunk is no text. */
static bool starts_snappy(const uint8_t *bytes, size_t length) {
    const size_t first_chunk = 6;
    bool text = length > 2;
    for (size_t at = 2; text && at < first_chunk && at < length; at++) {
        text = bytes[at] >= '\t' && bytes[at] != 0xff;
    }
    return length >= 2 && memcmp(bytes, "at", 2) == 0 && !text;
}

const struct fxl_codec *fxl_codec_for(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const struct signature *signature = &signatures[i];
        if (length >= signature->shortest &&
            agrees(bytes, length, signature->bytes, signature->length)) {
            return signature->codec;
        }
    }
    if (starts_skippable_frame(bytes, length)) {
        return &fxl_zstd_codec;
    }
    if (starts_snappy(bytes, length)) {
        return &fxl_snappy_codec;
    }
    return starts_bzip2(bytes, length) ? &bzip2 : NULL;
}
