/* What one line of the text form (docs/text-form.md) holds. */
#ifndef FXT_TEXT_LINE_H
#define FXT_TEXT_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fxtlint/record.h>

enum fxt_text_form {
    FXT_TEXT_RESOLVED,
    FXT_TEXT_RAW,
    FXT_TEXT_PEOPLE /* printed only */
};

enum fxt_text_status {
    FXT_TEXT_OK,
    FXT_TEXT_INVALID, /* the input is at fault */
    FXT_TEXT_LIMIT,   /* the input is past a limit below */
    FXT_TEXT_NO_MEMORY,
    FXT_TEXT_WRITE_FAILED /* the sink returned false */
};

enum {
    FXT_TEXT_MAX_LINE_BYTES = 512 << 20, /* also for all that its values expand to */
    FXT_TEXT_MAX_DEPTH = 8,
    FXT_TEXT_MAX_VALUES = 4096,
    FXT_TEXT_MAX_KEYS = 64
};

/* Takes output. Returns false if it cannot. */
typedef bool fxt_text_sink_fn(void *context, const uint8_t *bytes, size_t length);

enum fxt_text_content {
    FXT_TEXT_RECORD,
    FXT_TEXT_RAW_HEADER, /* the byte order is in record.source */
    FXT_TEXT_WORDS,      /* in record.extra */
    FXT_TEXT_BYTES,      /* in record.extra */
    FXT_TEXT_NOTHING     /* a blank line or a comment */
};

struct fxt_text_patch {
    uint32_t word;
    uint8_t low;
    uint8_t high;
    uint64_t value;
};

struct fxt_text_line {
    /* Of its source, only `provider` (resolved form) and `big_endian` (raw form) are set. */
    struct fxt_record record;
    enum fxt_text_content content;
    enum fxt_text_form form;
    /* The rest is for the raw form. */
    uint16_t through; /* 0 if not given */
    uint32_t keep;    /* 0 if not given */
    const struct fxt_text_patch *patches;
    size_t patch_count;
};

#endif
