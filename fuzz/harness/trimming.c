#include "harness/trimming.h"

#include "core/words.h"
#include "fxt/decode/decode.h"

struct trimmed trim_trace(struct fxt_bytes trace) {
    static struct fxl_decoded decoded;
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
