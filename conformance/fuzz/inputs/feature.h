/* What an input holds, in terms that the generator can turn off and that a bug may depend on. */
#ifndef CONFORM_FUZZ_FEATURE_H
#define CONFORM_FUZZ_FEATURE_H

#include "fuzz/inputs/script.h"

enum {
    RECORD_TYPES = 23, /* as in record_types */
    LONG_BYTES = 128,
    MANY_RECORDS = 64,
    FIRST_HIGH_INDEX = 16
};

/* A set of them is a uint64_t. The record types come first, then the argument types. */
enum feature {
    FIRST_ARGUMENT_TYPE = RECORD_TYPES,
    HAS_INLINE_TEXT = FIRST_ARGUMENT_TYPE + FXT_ARG_BLOB + 1,
    HAS_INLINE_THREAD,
    HAS_NO_PROVIDER,
    HAS_NO_RATE,
    HAS_INDEXED_TEXT,
    HAS_INDEXED_THREAD,
    HAS_HIGH_INDEX,
    HAS_REDEFINITION,
    HAS_PROVIDERS,
    HAS_PROVIDER_EVENT,
    HAS_OTHER_RATE,
    HAS_ARGUMENTS,
    HAS_MANY_ARGUMENTS,
    HAS_EMPTY,
    HAS_LONG,
    HAS_NON_ASCII,
    HAS_PUNCTUATION,
    HAS_ZERO,
    HAS_WIDE,
    HAS_BIG_ENDIAN,
    HAS_UNKNOWN_RECORD,
    HAS_UNKNOWN_ARGUMENT,
    HAS_EXTRA_WORDS,
    HAS_SECOND_TRACE,
    HAS_MANY_RECORDS,
    HAS_DOUBT, /* what an implementation need not accept */
    HAS_CUT,
    HAS_ERROR,
    FEATURE_COUNT
};

#define FEATURE(feature) (UINT64_C(1) << (feature))
#define TYPE_FEATURES (FEATURE(RECORD_TYPES) - 1)
#define ARGUMENT_FEATURES (FEATURE(HAS_INLINE_TEXT) - FEATURE(FIRST_ARGUMENT_TYPE))
/* Shrinking leads to these, the instant among them, so they do not tell one cause from another. */
#define PLAIN_FEATURES (FEATURE(0) | FEATURE(HAS_INLINE_TEXT) | FEATURE(HAS_INLINE_THREAD))
/* It leads to these too, but a cause keeps one only if adding what is missing ends the failure. */
#define MISSING_SETTINGS (FEATURE(HAS_NO_PROVIDER) | FEATURE(HAS_NO_RATE))

/* Stored in data folders, so a name never changes. */
const char *feature_name(struct pool *pool, unsigned feature);

/* But for the last three, which only grading knows. */
uint64_t features_of_script(const struct script *script);

/* Those that the declaration, or the side, rules out. */
uint64_t undeclared_features(const struct scenario *scenario);

#endif
