/* Live tracing for C and C++ on Linux, with gcc or clang. Without a manager it does nothing.
 *
 * A category and a name are constant strings. Up to 15 arguments may follow, which are evaluated
 * only if the category is on. Names that end in an underscore are for the macros alone.
 *
 * With FXTTRACE_DISABLE defined, all of it compiles to nothing, and there is no library to link. */
#ifndef FXTTRACE_TRACE_H
#define FXTTRACE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C++" {
#include <initializer_list>
}
extern "C" {
#endif

/* clang-format off */

/* (category, name, arguments...): from here to the end of the block. The text of a string argument
 * must last until then. */
#define FXTTRACE_DURATION(category, ...) \
    FXTTRACE_SCOPE_(FXTTRACE_JOIN_(fxttrace_scope, __COUNTER__), category, __VA_ARGS__, FXTTRACE_LAST_)

/* (category, name, arguments...) */
#define FXTTRACE_INSTANT(category, ...) FXTTRACE_PLAIN_(0, category, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_BEGIN(category, ...) FXTTRACE_PLAIN_(2, category, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_END(category, ...) FXTTRACE_PLAIN_(3, category, __VA_ARGS__, FXTTRACE_LAST_)

/* (category, name, id, arguments...) */
#define FXTTRACE_COUNTER(...) FXTTRACE_EVENT_(1, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_ASYNC_BEGIN(...) FXTTRACE_EVENT_(5, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_ASYNC_INSTANT(...) FXTTRACE_EVENT_(6, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_ASYNC_END(...) FXTTRACE_EVENT_(7, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_FLOW_BEGIN(...) FXTTRACE_EVENT_(8, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_FLOW_STEP(...) FXTTRACE_EVENT_(9, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_FLOW_END(...) FXTTRACE_EVENT_(10, __VA_ARGS__, FXTTRACE_LAST_)

/* The same, with a name that is made at run time. It is evaluated only if the category is on, and
 * copied at once. A duration keeps up to 255 bytes of it. */
#define FXTTRACE_DURATION_DYNAMIC(category, ...) \
    FXTTRACE_NAMED_SCOPE_(FXTTRACE_JOIN_(fxttrace_scope, __COUNTER__), category, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_INSTANT_DYNAMIC(...) FXTTRACE_NAMED_PLAIN_(0, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_BEGIN_DYNAMIC(...) FXTTRACE_NAMED_PLAIN_(2, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_END_DYNAMIC(...) FXTTRACE_NAMED_PLAIN_(3, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_COUNTER_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(1, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_ASYNC_BEGIN_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(5, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_ASYNC_INSTANT_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(6, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_ASYNC_END_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(7, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_FLOW_BEGIN_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(8, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_FLOW_STEP_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(9, __VA_ARGS__, FXTTRACE_LAST_)
#define FXTTRACE_FLOW_END_DYNAMIC(...) FXTTRACE_NAMED_EVENT_(10, __VA_ARGS__, FXTTRACE_LAST_)

/* Arguments: (name, value), where the name is a string literal. */
#define FXTTRACE_NULL(name) fxttrace_bits_("" name, 0, 0)
#define FXTTRACE_INT32(name, ...) fxttrace_int32_("" name, (__VA_ARGS__))
#define FXTTRACE_UINT32(name, ...) fxttrace_uint32_("" name, (__VA_ARGS__))
#define FXTTRACE_INT64(name, ...) fxttrace_int64_("" name, (__VA_ARGS__))
#define FXTTRACE_UINT64(name, ...) fxttrace_bits_("" name, 4, (__VA_ARGS__))
#define FXTTRACE_DOUBLE(name, ...) fxttrace_double_("" name, (__VA_ARGS__))
#define FXTTRACE_STRING(name, ...) fxttrace_address_("" name, 6, fxttrace_text_((__VA_ARGS__)))
#define FXTTRACE_POINTER(name, ...) fxttrace_address_("" name, 7, (__VA_ARGS__))
#define FXTTRACE_KOID(name, ...) fxttrace_bits_("" name, 8, (__VA_ARGS__))
#define FXTTRACE_BOOL(name, ...) fxttrace_bool_("" name, (__VA_ARGS__))

/* clang-format on */

#define FXTTRACE_INLINE_ static inline __attribute__((always_inline))

#ifndef FXTTRACE_DISABLE

/* Tells the manager, which may stop the trace on it. Returns false if tracing is off, the name is
 * not 1 to 14 bytes long, or the manager is not keeping up. */
bool fxttrace_alert(const char *name);

/* Lists a category among the known ones. Returns false if the name is not 1 to 100 bytes of UTF-8,
 * the description is not up to 400, or 5000 are known. */
bool fxttrace_describe_category(const char *name, const char *description);

/* Names the calling thread in traces, with up to 63 bytes. The default is its system name. */
void fxttrace_name_thread(const char *name);

#else

FXTTRACE_INLINE_ bool fxttrace_alert(const char *name __attribute__((unused))) {
    return false;
}

FXTTRACE_INLINE_ bool fxttrace_describe_category(const char *name __attribute__((unused)),
                                                 const char *description __attribute__((unused))) {
    return false;
}

FXTTRACE_INLINE_ void fxttrace_name_thread(const char *name __attribute__((unused))) {
}

#endif

/* What the macros are made of. */

#pragma GCC diagnostic push
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif

struct fxttrace_site_ {
    uint64_t state __attribute__((aligned(8))); /* 0 while the category is off */
    const char *category;
    const char *name;
    const void *module;
    uint64_t type;
    uint64_t cache[6];
};

struct fxttrace_argument_ {
    const char *name;
    uint64_t type;
    uint64_t bits;
};

struct fxttrace_scope_ {
    struct fxttrace_site_ *site;
    const struct fxttrace_argument_ *arguments;
    size_t count;
    uint64_t start; /* 0 if it is not recorded */
};

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_bits_(const char *name, uint64_t type,
                                                          uint64_t bits) {
    struct fxttrace_argument_ argument = {name, type, bits};
    return argument;
}

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_int32_(const char *name, int32_t value) {
    return fxttrace_bits_(name, 1, (uint32_t)value);
}

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_uint32_(const char *name, uint32_t value) {
    return fxttrace_bits_(name, 2, value);
}

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_int64_(const char *name, int64_t value) {
    return fxttrace_bits_(name, 3, (uint64_t)value);
}

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_double_(const char *name, double value) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return fxttrace_bits_(name, 5, bits);
}

FXTTRACE_INLINE_ const char *fxttrace_text_(const char *text) {
    return text ? text : ""; /* NOLINT(readability-implicit-bool-conversion): for C and C++ */
}

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_address_(const char *name, uint64_t type,
                                                             const volatile void *address) {
    return fxttrace_bits_(name, type, (uintptr_t)address);
}

FXTTRACE_INLINE_ struct fxttrace_argument_ fxttrace_bool_(const char *name, bool value) {
    return fxttrace_bits_(name, 9, (uint64_t)value);
}

#ifndef FXTTRACE_DISABLE

bool fxttrace_is_on_(struct fxttrace_site_ *site);
uint64_t fxttrace_begin_(struct fxttrace_site_ *site);
void fxttrace_end_(struct fxttrace_site_ *site, uint64_t start);
void fxttrace_emit_(struct fxttrace_site_ *site, uint64_t data,
                    const struct fxttrace_argument_ *arguments, size_t count);
void fxttrace_emit_named_(struct fxttrace_site_ *site, uint64_t data,
                          const struct fxttrace_argument_ *arguments, size_t count,
                          const char *name);
const char *fxttrace_copy_name_(char *room, size_t size, const char *name);
void fxttrace_unload_(const void *module);

/* The program or shared library that this code is part of. C++ may have declared the symbol. */
extern const char fxttrace_module_ __asm__("__dso_handle") __attribute__((visibility("hidden")));

FXTTRACE_INLINE_ bool fxttrace_may_be_on_(const struct fxttrace_site_ *site) {
    return __builtin_expect((long)(__atomic_load_n(&site->state, __ATOMIC_RELAXED) != 0), 0) != 0;
}

/* Member by member, so that the compiler stores each value once. */
FXTTRACE_INLINE_ void fxttrace_hold_(struct fxttrace_argument_ *held,
                                     const struct fxttrace_argument_ *given, size_t count) {
#if __GNUC__ >= 8
#pragma GCC unroll 15
#endif
    for (size_t i = 0; i < count; i++) {
        held[i].name = given[i].name;
        held[i].type = given[i].type;
        held[i].bits = given[i].bits;
    }
}

FXTTRACE_INLINE_ void fxttrace_leave_(const struct fxttrace_scope_ *scope) {
    if (__builtin_expect((long)(scope->start != 0), 0) != 0) {
        if (scope->count == 0) {
            fxttrace_end_(scope->site, scope->start);
        } else {
            fxttrace_emit_(scope->site, scope->start, scope->arguments, scope->count);
        }
    }
}

/* The name is in the entry after the arguments. */
FXTTRACE_INLINE_ void fxttrace_leave_named_(const struct fxttrace_scope_ *scope) {
    if (__builtin_expect((long)(scope->start != 0), 0) != 0) {
        fxttrace_emit_named_(scope->site, scope->start, scope->arguments, scope->count,
                             scope->arguments[scope->count].name);
    }
}

/* The library keeps a list of call sites, which must not outlast a dlclose. */
__attribute__((destructor(101))) static void fxttrace_unload_module_(void) {
    fxttrace_unload_(&fxttrace_module_);
}

#endif

#pragma GCC diagnostic pop

/* clang-format off */

/* The arguments are built inside the call that takes them, so that temporaries are still alive. */
#ifdef __cplusplus
#define FXTTRACE_NONE_ nullptr
#define FXTTRACE_ARRAY_(...) (std::initializer_list<fxttrace_argument_>{__VA_ARGS__}.begin())
#define FXTTRACE_CONSTANT_(category, name) \
    constexpr const char *fxttrace_constant_names_[] __attribute__((unused)) = {category, name};
#else
#define FXTTRACE_NONE_ NULL
#define FXTTRACE_ARRAY_(...) ((const struct fxttrace_argument_[]){__VA_ARGS__})
#define FXTTRACE_CONSTANT_(category, name)
#endif

/* In C, gcc would let a goto or a case skip a scope's start and still run its end. It does refuse a
 * jump past a type of variable length. */
#if defined(__cplusplus) || defined(__clang__)
#define FXTTRACE_BAR_JUMPS_(scope)
#else
#define FXTTRACE_BAR_JUMPS_(scope) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wvla\"") \
    typedef char FXTTRACE_JOIN_(scope, _needs_a_block)[scope.count + 1] __attribute__((unused)); \
    _Pragma("GCC diagnostic pop")
#endif

#define FXTTRACE_LAST_ FXTTRACE_NULL("")
#define FXTTRACE_PASTE_(a, b) a##b
#define FXTTRACE_JOIN_(a, b) FXTTRACE_PASTE_(a, b)
#define FXTTRACE_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, count, ...) count
#define FXTTRACE_COUNT_(...) \
    FXTTRACE_PICK_(__VA_ARGS__, an_event_takes_at_most_15_arguments, \
                   15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)

/* Its name is the same in every file, since the linker merges those of an inline function by name. */
#define FXTTRACE_SITE_(type, category, name, ...) \
    FXTTRACE_CONSTANT_(category, name) \
    typedef char fxttrace_fits_[FXTTRACE_COUNT_(__VA_ARGS__) + 1] __attribute__((unused)); \
    static struct fxttrace_site_ fxttrace_here_ = {1, category, name, &fxttrace_module_, type, {0}}

#define FXTTRACE_PLAIN_(type, category, name, ...) \
    FXTTRACE_EVENT_(type, category, name, 0, __VA_ARGS__)
#define FXTTRACE_NAMED_PLAIN_(type, category, name, ...) \
    FXTTRACE_NAMED_EVENT_(type, category, name, 0, __VA_ARGS__)

#ifdef FXTTRACE_DISABLE

/* Nothing runs, but types are still checked, and a variable that is only traced is still used. */
#define FXTTRACE_EVENT_(type, category, name, id, ...) \
    do { \
        if ((false)) { \
            (void)fxttrace_bits_(fxttrace_text_(category), FXTTRACE_COUNT_(__VA_ARGS__), (id)); \
            (void)fxttrace_text_(name); \
            (void)FXTTRACE_ARRAY_(__VA_ARGS__); \
        } \
    } while (0)
#define FXTTRACE_NAMED_EVENT_ FXTTRACE_EVENT_
#define FXTTRACE_SCOPE_(scope, ...) FXTTRACE_PLAIN_(4, __VA_ARGS__)
#define FXTTRACE_NAMED_SCOPE_ FXTTRACE_SCOPE_

#else

#define FXTTRACE_GIVEN_(...) \
    FXTTRACE_COUNT_(__VA_ARGS__) == 0 ? FXTTRACE_NONE_ : FXTTRACE_ARRAY_(__VA_ARGS__), \
    FXTTRACE_COUNT_(__VA_ARGS__)

#define FXTTRACE_EVENT_(type, category, name, id, ...) \
    do { \
        FXTTRACE_SITE_(type, category, name, __VA_ARGS__); \
        if (fxttrace_may_be_on_(&fxttrace_here_) && fxttrace_is_on_(&fxttrace_here_)) { \
            fxttrace_emit_(&fxttrace_here_, (id), FXTTRACE_GIVEN_(__VA_ARGS__)); \
        } \
    } while (0)

#define FXTTRACE_NAMED_EVENT_(type, category, name, id, ...) \
    do { \
        FXTTRACE_SITE_(type, category, "", __VA_ARGS__); \
        if (fxttrace_may_be_on_(&fxttrace_here_) && fxttrace_is_on_(&fxttrace_here_)) { \
            fxttrace_emit_named_(&fxttrace_here_, (id), FXTTRACE_GIVEN_(__VA_ARGS__), (name)); \
        } \
    } while (0)

#define FXTTRACE_SCOPE_(scope, category, name, ...) \
    FXTTRACE_TIMED_(scope, fxttrace_leave_, (void)0, category, name, __VA_ARGS__)

#define FXTTRACE_NAMED_SCOPE_(scope, category, text, ...) \
    char FXTTRACE_JOIN_(scope, _name)[256]; \
    FXTTRACE_TIMED_(scope, fxttrace_leave_named_, \
                    FXTTRACE_JOIN_(scope, _held)[FXTTRACE_COUNT_(__VA_ARGS__)].name = \
                        fxttrace_copy_name_(FXTTRACE_JOIN_(scope, _name), \
                                            sizeof FXTTRACE_JOIN_(scope, _name), (text)), \
                    category, "", __VA_ARGS__)

#define FXTTRACE_TIMED_(scope, leave, keep_name, category, name, ...) \
    struct fxttrace_argument_ FXTTRACE_JOIN_(scope, _held)[FXTTRACE_COUNT_(__VA_ARGS__) + 1]; \
    struct fxttrace_scope_ scope __attribute__((cleanup(leave))) = { \
        FXTTRACE_NONE_, FXTTRACE_JOIN_(scope, _held), FXTTRACE_COUNT_(__VA_ARGS__), 0}; \
    FXTTRACE_BAR_JUMPS_(scope) \
    do { \
        FXTTRACE_SITE_(4, category, name, __VA_ARGS__); \
        scope.site = &fxttrace_here_; \
        if (fxttrace_may_be_on_(&fxttrace_here_)) { \
            uint64_t fxttrace_start_ = fxttrace_begin_(&fxttrace_here_); \
            if (fxttrace_start_ != 0) { \
                fxttrace_hold_(FXTTRACE_JOIN_(scope, _held), FXTTRACE_GIVEN_(__VA_ARGS__)); \
                keep_name; \
            } \
            scope.start = fxttrace_start_; \
        } \
    } while (0)

#endif

/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
