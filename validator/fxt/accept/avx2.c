/* The accept path for little-endian traces, with text checked 32 bytes at a time. */
#include "fxt/accept/accept.h"

#ifdef FXL_HAVE_AVX2_PATH

#include <immintrin.h>

#define ACCEPT_BIG_ENDIAN false
#define ACCEPT_TARGET __attribute__((target("avx2,bmi,bmi2")))
#include "fxt/accept/events.h"

/* By the position of a text's last byte. Adding -1 with saturation makes a NUL negative, as bytes
 * past ASCII are already; then no bit of `bad` may be set. What follows the padding has none. */
/* clang-format off */
#define ADD(last, at) ((at) <= (last) ? -1 : 0)
#define BAD(last, at) ((at) <= (last) ? -128 : (at) <= ((last) | 7) ? -1 : 0)
#define EIGHT(F, x, at) F(x, (at)), F(x, (at) + 1), F(x, (at) + 2), F(x, (at) + 3), \
                        F(x, (at) + 4), F(x, (at) + 5), F(x, (at) + 6), F(x, (at) + 7)
#define BYTES(F, last) {EIGHT(F, last, 0), EIGHT(F, last, 8), EIGHT(F, last, 16), EIGHT(F, last, 24)}
#define ROW(last) {BYTES(ADD, last), BYTES(BAD, last)}
#define FOUR_ROWS(last) ROW(last), ROW((last) + 1), ROW((last) + 2), ROW((last) + 3)
static const struct row {
    _Alignas(__m256i) int8_t add[FXL_SHORT_TEXT_BYTES];
    int8_t bad[FXL_SHORT_TEXT_BYTES];
} rows[FXL_SHORT_TEXT_BYTES] = {FOUR_ROWS(0), FOUR_ROWS(4), FOUR_ROWS(8), FOUR_ROWS(12),
                                FOUR_ROWS(16), FOUR_ROWS(20), FOUR_ROWS(24), FOUR_ROWS(28)};
/* clang-format on */

ACCEPT_INLINE __m256i load_block(const void *bytes) {
    return _mm256_loadu_si256(bytes);
}

ACCEPT_INLINE bool is_short_ascii(const uint8_t *text, size_t last) {
    return _mm256_testz_si256(_mm256_adds_epi8(load_block(text), load_block(rows[last].add)),
                              load_block(rows[last].bad));
}

/* glibc says what the processor has, which spares the library a global. */
#if defined(__GLIBC__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>

bool fxl_has_avx2(void) {
    return CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2);
}
#else
#include <cpuid.h>
#include <stdatomic.h>

__attribute__((target("xsave"))) static bool ask_processor(void) {
    const unsigned wanted = bit_AVX2 | bit_BMI | bit_BMI2;
    const unsigned vector_registers = 6; /* the system must save their low and high halves */
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) &&
           (_xgetbv(0) & vector_registers) == vector_registers &&
           __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & wanted) == wanted;
}

/* The answer is kept, as asking in a virtual machine takes longer than checking a small trace. */
bool fxl_has_avx2(void) {
    static atomic_int answer = -1;
    if (answer < 0) {
        answer = ask_processor();
    }
    return answer != 0;
}
#endif

ACCEPT_TARGET const uint8_t *fxl_skip_events_with_avx2(struct fxl_acceptor *acceptor,
                                                       struct fxl_timeline *timeline,
                                                       const uint8_t *at) {
    return skip_events(acceptor, timeline, at);
}

#endif
