#include "common/compress.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/array.h"

enum {
    PIECE_BYTES = 1 << 16
};

#ifdef FXL_HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>

static void *gzip_create(void) {
    const int gzip_wrapper = 16;
    const int default_memory_level = 8;
    z_stream *state = calloc(1, sizeof *state);
    if (state && deflateInit2(state, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + gzip_wrapper,
                              default_memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
        free(state);
        return NULL;
    }
    return state;
}

static void gzip_destroy(void *state) {
    deflateEnd(state);
    free(state);
}

static bool gzip_put(void *state, FILE *stream, const uint8_t *bytes, size_t length, bool last) {
    z_stream *zlib = state;
    uint8_t piece[PIECE_BYTES];
    zlib->next_in = bytes;
    do {
        uInt offered = length < PIECE_BYTES ? (uInt)length : PIECE_BYTES;
        zlib->avail_in = offered;
        zlib->next_out = piece;
        zlib->avail_out = sizeof piece;
        if (deflate(zlib, last && offered == length ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_ERROR) {
            return false;
        }
        length -= offered - zlib->avail_in;
        fwrite(piece, 1, sizeof piece - zlib->avail_out, stream);
    } while (length > 0 || zlib->avail_out == 0);
    return true;
}

static const struct compression gzip = {NULL, gzip_create, gzip_destroy, gzip_put};
#else
static const struct compression gzip = {
    .refusal = "this build lacks zlib; install it and build with -Dzlib=enabled"};
#endif

#ifdef FXL_HAVE_ZSTD
#include <zstd.h>

static void *zstd_create(void) {
    ZSTD_CCtx *state = ZSTD_createCCtx();
    if (state) {
        ZSTD_CCtx_setParameter(state, ZSTD_c_checksumFlag, 1);
    }
    return state;
}

static void zstd_destroy(void *state) {
    ZSTD_freeCCtx(state);
}

static bool zstd_put(void *state, FILE *stream, const uint8_t *bytes, size_t length, bool last) {
    uint8_t piece[PIECE_BYTES];
    ZSTD_inBuffer in = {bytes, length, 0};
    size_t pending = 0;
    do {
        ZSTD_outBuffer out = {piece, sizeof piece, 0};
        pending = ZSTD_compressStream2(state, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(pending)) {
            return false;
        }
        fwrite(piece, 1, out.pos, stream);
    } while (in.pos < in.size || (last && pending > 0));
    return true;
}

static const struct compression zstd = {NULL, zstd_create, zstd_destroy, zstd_put};
#else
static const struct compression zstd = {
    .refusal = "this build lacks libzstd; install it and build with -Dzstd=enabled"};
#endif

static const struct compression other = {
    .refusal = "only .gz and .zst can be written; pipe standard output through the compressor"};

const struct compression *compression_for(const char *path) {
    static const struct {
        const char *suffix;
        const struct compression *compression;
    } known[] = {{".gz", &gzip},   {".zst", &zstd},  {".zstd", &zstd}, {".xz", &other},
                 {".bz2", &other}, {".lz4", &other}, {".zip", &other}};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(known); i++) {
        if (strcasecmp(suffix, known[i].suffix) == 0) {
            return known[i].compression;
        }
    }
    return NULL;
}
