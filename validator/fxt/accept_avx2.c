/* The accept path for little-endian traces, with text checked 32 bytes at a time. */
#include "fxt/accept.h"

#ifdef FXL_HAVE_AVX2_PATH

#include <immintrin.h>
#include <sys/platform/x86.h>

#include "core/compiler.h"

#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define ACCEPT_INLINE static FXL_ALWAYS_INLINE WITH_AVX2
#include "fxt/accept_events.h"

enum {
    BLOCK = SHORT_TEXT_BYTES,
    /* A category, a name and an argument's two strings can each take a block before any of them is
     * held against the record's end. */
    SLACK = 4 * BLOCK
};

/* By a text's length, up to a block: a byte is bad if, with `add`, it is above `most` as a signed
 * number. That leaves 1 to 127 for text, 0 for padding, and anything for what follows. */
/* clang-format off */
#define ADD(length, at) ((at) < (length) ? 127 : -128)
#define MOST(length, at) ((at) < (length) ? -2 : (at) < ((length) + 7) / 8 * 8 ? -128 : 127)
#define EIGHT(F, x, at) F(x, (at)), F(x, (at) + 1), F(x, (at) + 2), F(x, (at) + 3), \
                        F(x, (at) + 4), F(x, (at) + 5), F(x, (at) + 6), F(x, (at) + 7)
#define BYTES(F, length) \
    {EIGHT(F, length, 0), EIGHT(F, length, 8), EIGHT(F, length, 16), EIGHT(F, length, 24)}
#define ROW(length) {BYTES(ADD, length), BYTES(MOST, length)}
#define FOUR_ROWS(length) ROW(length), ROW((length) + 1), ROW((length) + 2), ROW((length) + 3)
static const struct row {
    _Alignas(BLOCK) int8_t add[BLOCK];
    int8_t most[BLOCK];
} rows[BLOCK] = {FOUR_ROWS(1), FOUR_ROWS(5), FOUR_ROWS(9), FOUR_ROWS(13),
                 FOUR_ROWS(17), FOUR_ROWS(21), FOUR_ROWS(25), FOUR_ROWS(29)};
/* clang-format on */

ACCEPT_INLINE __m256i load_block(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

/* `last` is the position of the text's last byte. */
ACCEPT_INLINE bool is_padded_ascii(const uint8_t *text, size_t last) {
    __m256i moved = _mm256_add_epi8(load_block(text), load_block(rows[last].add));
    return _mm256_movemask_epi8(_mm256_cmpgt_epi8(moved, load_block(rows[last].most))) == 0;
}

ACCEPT_INLINE bool skip_text(const uint8_t **at, const uint8_t *end, size_t length,
                             struct mode mode) {
    (void)mode;
    const uint8_t *text = *at;
    size_t last = length - 1;
    if (last >= BLOCK) {
        if ((ptrdiff_t)length > end - text) {
            return false;
        }
        for (; last >= BLOCK; last -= BLOCK, text += BLOCK) {
            if (!is_padded_ascii(text, BLOCK - 1)) {
                return false;
            }
        }
    }
    *at = text + (last | (FXT_WORD_BYTES - 1)) + 1;
    return FXL_LIKELY(is_padded_ascii(text, last));
}

/* Masks stand in for the branches on the length. */
ACCEPT_INLINE uint16_t label_text(struct fxl_labels *labels, const uint8_t *text, size_t length) {
    uint64_t second = fxl_load(text + 8, false) & (uint64_t)((int64_t)(8 - length) >> 63);
    uint64_t third = fxl_load(text + 16, false) & (uint64_t)((int64_t)(16 - length) >> 63);
    struct fxl_inline_name name = {length, {fxl_load(text, false), second, third}};
    size_t slot = fxl_label_home(&name);
    return FXL_LIKELY(length && fxl_is_same_name(&labels->slots[slot], &name))
               ? (uint16_t)(FXT_INLINE_STRING | slot)
               : fxl_inline_label(labels, text, length);
}

bool fxl_has_avx2(void) {
    return CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2);
}

WITH_AVX2 const uint8_t *fxl_skip_events_avx2(struct fxtlint_parser *parser, const uint8_t *at) {
    return skip_events(parser, at, (struct mode){false, false, SLACK});
}

#endif
