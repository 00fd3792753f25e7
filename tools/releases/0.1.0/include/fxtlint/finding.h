/* Rules, and the findings that break them. */
#ifndef FXTLINT_FINDING_H
#define FXTLINT_FINDING_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define FXTLINT_API __attribute__((visibility("default")))
#define FXTLINT_MUST_USE __attribute__((warn_unused_result))
#else
#define FXTLINT_API
#define FXTLINT_MUST_USE
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum fxtlint_severity {
    FXTLINT_NOTE,    /* a known dialect */
    FXTLINT_WARNING, /* readable, but almost surely a bug or a loss */
    FXTLINT_ERROR    /* the bytes break the format */
};

/* The library owns every rule and finding, and later releases may append members. */
struct fxtlint_rule {
    const char *id; /* such as "reserved-bits"; stable across releases */
    enum fxtlint_severity severity;
    const char *summary; /* one line */
    const char *check;   /* what is checked */
    const char *harm;    /* what goes wrong otherwise */
    const char *fix;
};

/* The rule at this position, or NULL past the last. Positions may change between releases. */
FXTLINT_API const struct fxtlint_rule *fxtlint_rule_at(size_t index);

/* The rule with this id, or NULL. */
FXTLINT_API const struct fxtlint_rule *fxtlint_rule_find(const char *id);

/* A labelled range of bits, both ends included. */
struct fxtlint_field {
    const char *label;
    uint8_t low;
    uint8_t high;
};

/* The word at a finding's offset; for lost framing, the header of the suspected record. */
struct fxtlint_word {
    const char *label; /* such as "event header" */
    uint64_t value;    /* for 8 bytes of a stream, the first byte is the lowest */
    uint64_t bad_bits;
    const struct fxtlint_field *fields; /* from bit 0 up; they cover all 64 bits */
    size_t field_count;
};

/* What else locates a finding, in a format other than FXT. */
struct fxtlint_place {
    const char *file; /* its path within a folder, as raw bytes; or NULL */
    uint64_t line;    /* in a text, from 1; or 0 */
    uint64_t column;
    uint64_t call; /* in a trace of calls, if `has_call` */
    int has_call;
};

/* Each text is one line of UTF-8 without control characters: text from the trace is escaped. */
struct fxtlint_finding {
    const struct fxtlint_rule *rule;
    uint64_t record; /* byte offset of the record, in the decompressed stream */
    uint64_t offset; /* byte offset of the faulty word */
    const char *message;
    /* Each of the rest is NULL where it does not apply. */
    const char *subject; /* the record in plain words */
    const char *expected;
    const char *found;
    const char *hint; /* the likely mistake in the writer */
    const struct fxtlint_word *word;
    const struct fxtlint_place *place;
};

#ifdef __cplusplus
}
#endif

#endif
