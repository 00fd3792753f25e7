/* Hints to the compiler, for the few paths whose instructions are counted. */
#ifndef FXL_CORE_COMPILER_H
#define FXL_CORE_COMPILER_H

#if defined(__GNUC__)
#define FXL_ALWAYS_INLINE inline __attribute__((always_inline))
#define FXL_NEVER_INLINE __attribute__((noinline))
#define FXL_COLD __attribute__((noinline, cold))
#else
#define FXL_ALWAYS_INLINE inline
#define FXL_NEVER_INLINE
#define FXL_COLD
#endif

#endif
