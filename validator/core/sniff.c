#include "core/sniff.h"

#include <stdio.h>

#include "core/apitrace_start.h"
#include "core/bytes.h"
#include "core/recoded.h"
#include "core/utf8.h"
#include "core/words.h"

#ifdef FXL_HAVE_BROTLI
#define UNKNOWN_ADVICE ""
#else
#define UNKNOWN_ADVICE "this build has no libbrotli, so it cannot tell an apitrace trace in Brotli"
#endif

enum {
    SAMPLE_BYTES = 4096
};

static bool is_space(uint8_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static bool is_text(const uint8_t *bytes, size_t length) {
    for (size_t at = 0; at < length; at++) {
        if (bytes[at] < ' ' && !is_space(bytes[at])) {
            return false;
        }
    }
    size_t valid = fxl_utf8_valid_prefix(bytes, length);
    return valid == length || (length == SAMPLE_BYTES && length - valid < 4);
}

/* Perfetto's format is a series of protobuf fields number 1, each with its length. */
static bool is_perfetto(const uint8_t *bytes, size_t length) {
    const uint8_t packet_tag = 0x0a;
    size_t at = 0;
    while (at < length) {
        if (bytes[at++] != packet_tag) {
            return false;
        }
        size_t size = 0;
        for (unsigned shift = 0; at < length && shift < 28; shift += 7) {
            size |= (size_t)(bytes[at] & 0x7f) << shift;
            if (bytes[at++] < 0x80) {
                break;
            }
        }
        at += size;
    }
    return length > 2;
}

/* FxT starts with a number for the processor, in 4 bytes, and then a block that encloses the block
 * on processors. Each block has a size in 8 bytes, a type in 4, and a subtype in 4. */
static bool is_other_fxt(const uint8_t *bytes, size_t length) {
    enum {
        OUTER_TYPE_AT = 12,
        INNER_TYPE_AT = 28,
        TYPES_BYTES = 8
    };
    if (length < INNER_TYPE_AT + TYPES_BYTES || bytes[0] != 0 || bytes[2] != 0) {
        return false;
    }
    bool big_endian = bytes[1] != 0;
    unsigned shift = big_endian ? 32 : 0;
    return fxl_load(bytes + OUTER_TYPE_AT, big_endian) == (uint64_t)0x01 << shift &&
           fxl_load(bytes + INNER_TYPE_AT, big_endian) == (uint64_t)0x10 << shift;
}

/* The oldest kind has no magic, but every header has the sum of its bytes, in octal. */
bool fxl_starts_tar(const uint8_t *bytes, size_t length) {
    enum {
        SUM_AT = 148,
        SUM_END = 156
    };
    if (length < FXL_TAR_HEADER_BYTES) {
        return false;
    }
    uint32_t sum = 0;
    for (size_t at = 0; at < FXL_TAR_HEADER_BYTES; at++) {
        sum += at >= SUM_AT && at < SUM_END ? (uint8_t)' ' : bytes[at];
    }
    uint32_t stated = 0;
    for (size_t at = SUM_AT; at < SUM_END; at++) {
        if (bytes[at] >= '0' && bytes[at] <= '7') {
            stated = stated * 8 + (uint32_t)(bytes[at] - '0');
        } else if (bytes[at] != ' ' && bytes[at] != '\0') {
            return false;
        }
    }
    return stated == sum;
}

/* Where the first gzip member or zstd frame starts, or `length`. */
static size_t find_compressed(const uint8_t *bytes, size_t length) {
    const size_t header_bytes = 10;
    for (size_t at = 0; at + header_bytes <= length; at++) {
        const uint8_t *header = bytes + at;
        /* gzip's reserved flags are clear, and it has three marks for the level. */
        if ((header[0] == 0x1f && header[1] == 0x8b && header[2] == 8 && header[3] < 0x20 &&
             (header[8] == 0 || header[8] == 2 || header[8] == 4)) ||
            (header[0] == 0x28 && fxl_starts_with(header, header_bytes, "\x28\xb5\x2f\xfd"))) {
            return at;
        }
    }
    return length;
}

/* A log may have colours, and any encoding. */
static bool is_log(const uint8_t *bytes, size_t length) {
    for (size_t at = 0; at < length; at++) {
        if (bytes[at] < ' ' && !is_space(bytes[at]) && bytes[at] != '\033') {
            return false;
        }
    }
    return length != 0;
}

static struct fxl_guess guess_after_log(const uint8_t *bytes, size_t start) {
    struct fxl_guess guess = {.name = bytes[start] == 0x1f ? "text followed by gzip data"
                                                           : "text followed by zstd data",
                              .is_certain = true};
    snprintf(guess.advice, sizeof guess.advice,
             "a log may have gone to the same file; take the text off with: tail -c +%zu",
             start + 1);
    return guess;
}

static struct fxl_guess guess_unknown(size_t compressed, size_t length) {
    struct fxl_guess guess = {.name = "data of an unknown kind", .advice = UNKNOWN_ADVICE};
    if (compressed < length) {
        snprintf(guess.advice, sizeof guess.advice,
                 "if it is gzip or zstd whose start is damaged, keep the rest with: tail -c +%zu",
                 compressed + 1);
    }
    return guess;
}

static struct fxl_guess guess_text(const uint8_t *bytes, size_t length) {
    if (fxl_starts_with(bytes, length, "version https://git-lfs")) {
        return (struct fxl_guess){"a Git LFS pointer", "fetch the file itself with: git lfs pull",
                                  false};
    }
    size_t at = fxl_starts_with(bytes, length, "\xef\xbb\xbf") ? 3 : 0;
    while (at < length && is_space(bytes[at])) {
        at++;
    }
    if (at == length || (bytes[at] != '{' && bytes[at] != '[')) {
        return (struct fxl_guess){"a text file", "", false};
    }
    if (fxl_contains(bytes, length, "\"traceEvents\"") || fxl_contains(bytes, length, "\"ph\"")) {
        return (struct fxl_guess){"a Chrome JSON trace",
                                  "if it was converted from FXT, check the original", false};
    }
    if (bytes[at] == '{' && fxl_contains(bytes, length, "\"type\"")) {
        return (struct fxl_guess){"JSON",
                                  "if it is FXT's text form, make a trace of it with: "
                                  "fxttool encode",
                                  false};
    }
    return (struct fxl_guess){"JSON", "", false};
}

struct fxl_guess fxl_sniff(const uint8_t *bytes, size_t length) {
    size_t sample = length < SAMPLE_BYTES ? length : SAMPLE_BYTES;
    if (length == 0) {
        return (struct fxl_guess){"an empty file", "the writer may have exited before it flushed",
                                  false};
    }
    if (fxl_starts_with(bytes, length, "/* CTF") ||
        (fxl_starts_with(bytes, length, "\x1e") && fxl_contains(bytes, length, "\"preamble\"")) ||
        fxl_starts_with(bytes, length, "\x57\x1d\xd1\x75") ||
        fxl_starts_with(bytes, length, "\x75\xd1\x1d\x57") ||
        fxl_starts_with(bytes, length, "\xc1\x1f\xfc\xc1") ||
        fxl_starts_with(bytes, length, "\xc1\xfc\x1f\xc1")) {
        return (struct fxl_guess){"one file of a CTF trace",
                                  "give the folder that holds the metadata and the streams", false};
    }
    if (fxl_starts_tar(bytes, length)) {
        return (struct fxl_guess){FXL_TAR_NAME, FXL_TAR_ADVICE, false};
    }
    struct fxl_guess recoded;
    if (fxl_guess_recoded(bytes, length, &recoded)) {
        return recoded;
    }
    size_t compressed = find_compressed(bytes, length);
    if (compressed < length && is_log(bytes, compressed)) {
        return guess_after_log(bytes, compressed);
    }
    if (is_text(bytes, sample)) {
        return guess_text(bytes, sample);
    }
    if (is_other_fxt(bytes, length)) {
        return (struct fxl_guess){"a trace in FxT, the format that StarPU writes",
                                  "it shares only its extension with Fuchsia's FXT; read it with "
                                  "fxt_print or starpu_fxt_tool",
                                  true};
    }
    if (fxl_starts_apitrace(bytes, sample)) {
        return (struct fxl_guess){"an apitrace trace", "make FXT of it with: fxttool convert",
                                  false};
    }
    if (is_perfetto(bytes, sample)) {
        return (struct fxl_guess){"a Perfetto protobuf trace",
                                  "Perfetto opens both formats, but they are unrelated", false};
    }
    if (fxl_starts_with(bytes, length, "\x1f\x8b") ||
        fxl_starts_with(bytes, length, "\x28\xb5\x2f\xfd")) {
        return (struct fxl_guess){"compressed data", "it may have been compressed twice", false};
    }
    if (fxl_is_zeros(bytes, length)) {
        return (struct fxl_guess){
            "a run of zeros", "the file may have been sized in advance and never written", false};
    }
    return guess_unknown(compressed, length);
}
