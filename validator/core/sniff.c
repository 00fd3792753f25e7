#include "core/sniff.h"

#include "core/bytes.h"
#include "core/utf8.h"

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

static size_t past_varint(const uint8_t *bytes, size_t length, size_t at) {
    while (at < length && bytes[at] >= 0x80) {
        at++;
    }
    return at + 1;
}

static bool starts_name(const uint8_t *bytes, size_t length, size_t at) {
    if (at + 1 >= length || bytes[at] == 0) {
        return false;
    }
    size_t start = past_varint(bytes, length, at);
    size_t end = start + bytes[at] < length ? start + bytes[at] : length;
    for (at = start; at < end;) {
        size_t size = fxl_utf8_matched(bytes + at, end - at);
        if (bytes[at] < ' ' || size == 0 ||
            (size < fxl_utf8_length(bytes[at]) && at + size < end)) {
            return false;
        }
        at += size;
    }
    return start < end;
}

bool fxl_starts_apitrace(const uint8_t *bytes, size_t length) {
    const uint8_t first_with_threads = 4;
    const uint8_t first_with_properties = 6;
    const uint8_t last_plausible = 15;
    if (length < 3 || bytes[0] > last_plausible) {
        return false;
    }
    size_t at = 1;
    if (bytes[0] >= first_with_properties) {
        if (bytes[1] > last_plausible || bytes[2] != 0) {
            return bytes[1] <= last_plausible && starts_name(bytes, length, 2);
        }
        at = 3;
    }
    if (at == length || bytes[at] != 0) {
        return at == length && bytes[0] == first_with_properties;
    }
    at = past_varint(bytes, length, at + 1);
    return starts_name(bytes, length,
                       bytes[0] >= first_with_threads ? past_varint(bytes, length, at) : at);
}

static struct fxl_guess guess_text(const uint8_t *bytes, size_t length) {
    if (fxl_starts_with(bytes, length, "version https://git-lfs")) {
        return (struct fxl_guess){"a Git LFS pointer", "fetch the file itself with: git lfs pull"};
    }
    size_t at = fxl_starts_with(bytes, length, "\xef\xbb\xbf") ? 3 : 0;
    while (at < length && is_space(bytes[at])) {
        at++;
    }
    if (at == length || (bytes[at] != '{' && bytes[at] != '[')) {
        return (struct fxl_guess){"a text file", ""};
    }
    if (fxl_contains(bytes, length, "\"traceEvents\"") || fxl_contains(bytes, length, "\"ph\"")) {
        return (struct fxl_guess){"a Chrome JSON trace",
                                  "if it was converted from FXT, check the original"};
    }
    if (bytes[at] == '{' && fxl_contains(bytes, length, "\"type\"")) {
        return (struct fxl_guess){"JSON", "if it is FXT's text form, make a trace of it with: "
                                          "fxttool encode"};
    }
    return (struct fxl_guess){"JSON", ""};
}

struct fxl_guess fxl_sniff(const uint8_t *bytes, size_t length) {
    size_t sample = length < SAMPLE_BYTES ? length : SAMPLE_BYTES;
    if (length == 0) {
        return (struct fxl_guess){"an empty file", "the writer may have exited before it flushed"};
    }
    if (fxl_starts_with(bytes, length, "/* CTF") ||
        fxl_starts_with(bytes, length, "\x57\x1d\xd1\x75") ||
        fxl_starts_with(bytes, length, "\x75\xd1\x1d\x57") ||
        fxl_starts_with(bytes, length, "\xc1\x1f\xfc\xc1") ||
        fxl_starts_with(bytes, length, "\xc1\xfc\x1f\xc1")) {
        return (struct fxl_guess){"one file of a CTF trace",
                                  "give the folder that holds the metadata and the streams"};
    }
    if (is_text(bytes, sample)) {
        return guess_text(bytes, sample);
    }
    if (fxl_starts_apitrace(bytes, sample)) {
        return (struct fxl_guess){"an apitrace trace", "make FXT of it with: fxttool convert"};
    }
    if (is_perfetto(bytes, sample)) {
        return (struct fxl_guess){"a Perfetto protobuf trace",
                                  "Perfetto opens both formats, but they are unrelated"};
    }
    if (fxl_starts_with(bytes, length, "\x1f\x8b") ||
        fxl_starts_with(bytes, length, "\x28\xb5\x2f\xfd")) {
        return (struct fxl_guess){"compressed data", "it may have been compressed twice"};
    }
    if (fxl_is_zeros(bytes, length)) {
        return (struct fxl_guess){"a run of zeros",
                                  "the file may have been sized in advance and never written"};
    }
    return (struct fxl_guess){"data of an unknown kind", UNKNOWN_ADVICE};
}
