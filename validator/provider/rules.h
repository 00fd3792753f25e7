/* The rules for buffer images and FIFO transcripts, by number. rules.c describes each. */
#ifndef FXL_PROVIDER_RULES_H
#define FXL_PROVIDER_RULES_H

#include <fxtlint/finding.h>

enum fxl_buffer_rule {
    BUFFER_HEADER,
    BUFFER_LAYOUT,
    BUFFER_DATA_END,
    BUFFER_REGION_OVERRUN,
    BUFFER_METADATA,
    BUFFER_UNFINISHED_RECORD,
    BUFFER_UNUSED_FIELD,
    BUFFER_UNPUBLISHED_RECORDS,
    BUFFER_STALE_BYTES,
    /* These are FXT's, and described there. */
    BUFFER_TRUNCATED,
    BUFFER_CORRUPT_COMPRESSION,
    BUFFER_ZERO_SIZE,
    BUFFER_ZERO_WORDS,
    BUFFER_FULL,
    BUFFER_RULE_COUNT
};

enum fxl_fifo_rule {
    FIFO_TRANSCRIPT_ENTRY,
    FIFO_COMMAND_ORDER,
    FIFO_PACKET_SIZE,
    FIFO_UNKNOWN_REQUEST,
    FIFO_UNUSED_FIELD,
    FIFO_VERSION,
    FIFO_UNEXPECTED_STARTED,
    FIFO_UNEXPECTED_STOPPED,
    FIFO_UNEXPECTED_SAVE,
    FIFO_SAVE_OUTSTANDING,
    FIFO_SAVE_COUNT,
    FIFO_SAVE_DURABLE_END,
    FIFO_WRONG_REPLY,
    FIFO_ALERT_PADDING,
    FIFO_CLOSED_EARLY,
    FIFO_TRUNCATED, /* likewise */
    FIFO_CORRUPT_COMPRESSION,
    FIFO_RULE_COUNT
};

extern const struct fxtlint_rule fxl_buffer_rules[BUFFER_RULE_COUNT];
extern const struct fxtlint_rule fxl_fifo_rules[FIFO_RULE_COUNT];

#endif
