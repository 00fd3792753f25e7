/* Hints to the compiler: for the few paths whose instructions are counted, and for formats. */
#ifndef FXL_CORE_COMPILER_H
#define FXL_CORE_COMPILER_H

#if defined(__GNUC__)
#define FXL_ALWAYS_INLINE inline __attribute__((always_inline))
#define FXL_NEVER_INLINE __attribute__((noinline))
#define FXL_COLD __attribute__((noinline, cold))
#define FXL_FALLTHROUGH __attribute__((fallthrough))
#define FXL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define FXL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define FXL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define FXL_VPRINTF(format_at) __attribute__((format(printf, format_at, 0)))
#else
#define FXL_ALWAYS_INLINE inline
#define FXL_NEVER_INLINE
#define FXL_COLD
#define FXL_FALLTHROUGH
#define FXL_LIKELY(condition) (condition)
#define FXL_UNLIKELY(condition) (condition)
#define FXL_PRINTF(format_at)
#define FXL_VPRINTF(format_at)
#endif

#endif
