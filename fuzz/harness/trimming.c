#include "harness/trimming.h"

#include "core/utf8.h"
#include "core/words.h"
#include "fxt/decode/decode.h"

static struct fxl_decoded decoded;

struct trimmed trim_trace(struct fxt_bytes trace) {
    struct trimmed trimmed = {.is_dialect = true};
    bool big_endian = fxl_load(trace.data, true) == FXT_MAGIC;
    for (size_t at = 0; at < trace.length;) {
        uint64_t left = (trace.length - at) / FXT_WORD_BYTES;
        uint64_t header = left ? fxl_load(trace.data + at, big_endian) : 0;
        uint64_t words = fxl_record_words(header);
        REQUIRE(words > 0 && words <= left, "recovery's output is whole records");
        fxl_decode(&decoded, (struct fxl_frame){trace.data + at, words, header, words, big_endian});
        uint64_t kept = decoded.open_ended ? 0 : decoded.overrun ? words : decoded.content_words;
        if (kept > 0) {
            enum fxt_field size = fxl_size_field(header);
            size_t start = trimmed.trace.length;
            buffer_add(&trimmed.trace, trace.data + at, (size_t)kept * FXT_WORD_BYTES);
            fxl_store(trimmed.trace.data + start,
                      (header & ~fxl_field_mask(size)) | fxt_field_put(size, kept), big_endian);
        }
        trimmed.is_dialect &= kept == words || decoded.dialect;
        at += (size_t)words * FXT_WORD_BYTES;
    }
    return trimmed;
}

bool has_binary_text(struct fxt_bytes trace, uint64_t record) {
    bool big_endian = fxl_load(trace.data, true) == FXT_MAGIC;
    uint64_t header = fxl_load(trace.data + record, big_endian);
    uint64_t words = fxl_record_words(header);
    fxl_decode(&decoded, (struct fxl_frame){trace.data + record, words, header, words, big_endian});
    bool is_binary = false;
    for (size_t i = 0; i < decoded.byte_run_count; i++) {
        const struct fxl_byte_run *run = &decoded.byte_runs[i];
        const uint8_t *text = trace.data + record + run->first_word * FXT_WORD_BYTES;
        size_t length = run->string ? (size_t)run->length : 0;
        is_binary |= fxl_utf8_valid_prefix(text, length) < length;
        for (size_t at = 0; at < length; at++) {
            is_binary |= text[at] < '\t';
        }
    }
    return is_binary;
}
