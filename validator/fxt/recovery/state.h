/* Recovery's state, and what its parts offer each other. */
#ifndef FXL_FXT_RECOVERY_STATE_H
#define FXL_FXT_RECOVERY_STATE_H

#include <fxtlint/recovery.h>

#include "core/backlog.h"
#include "core/map.h"
#include "fxt/checker.h"
#include "fxt/parser.h"

enum {
    FXL_LONGEST_OPENER_TEXT = 16000 /* so that a category and a name fit one record inline */
};

/* What an end needs of its begin: viewers match async events by name and process. */
struct fxl_opener {
    uint64_t pid;
    uint64_t tid;
    const char *text; /* the category, then the name */
    fxl_label label;
    uint16_t category_length;
    uint16_t name_length;
    bool in_use; /* only during a sweep */
};

/* Each distinct opener once. A label is a position in `all`. */
struct fxl_openers {
    struct fxl_opener **all;
    size_t count;
    size_t capacity;
    struct fxl_map distinct; /* holds the openers */
    uint64_t bytes;
    uint64_t sweep_at; /* the value of `bytes` at which those no longer open are forgotten */
    char key[2 * FXL_LONGEST_OPENER_TEXT + sizeof(uint16_t)]; /* being looked up */
};

/* What changes as the input is read, and starts afresh for a second pass. */
struct fxl_recovery_pass {
    uint64_t accounted; /* the input before this is kept or reported as dropped */
    /* What is kept from here on is still to be written. The last record waits, since it may turn
     * out to be torn. */
    uint64_t unwritten;
    bool last_is_removable; /* nothing after it can depend on it */
    uint64_t records;
    uint64_t doubted_from;
    uint64_t sure_records; /* of `records`, those that end before the doubted bytes */
    bool is_suspect;       /* this and `missing` are of the container's latest damage */
    uint64_t missing;
    bool has_magic;
    bool lost_process_named;
    bool keeping_rest;
    uint64_t unfinished; /* one past the offset of the large record that is passing through */
    size_t cut_records;
    uint64_t latest_ticks;
    uint64_t latest_rate;
};

struct fxtlint_recovery {
    struct fxtlint_parser *parser;
    struct fxl_checker *checker; /* the parser's */
    bool big_endian;
    fxtlint_bytes_fn *on_output;
    fxtlint_change_fn *on_change;
    void *context;
    struct fxl_recovery_pass pass;
    /* No byte of a large record can be written before it is known to be whole. So the first pass
     * falls silent at the first of them, and the second speaks from there. */
    bool silent;
    bool second_pass;
    uint64_t silent_from;           /* one past an offset, or 0 */
    struct fxl_backlog cut_records; /* likewise, of each that the first pass saw cut short */
    struct fxl_backlog copy;        /* of the record being repaired */
    struct fxl_openers openers;
    struct fxl_guess guess;
    struct fxl_text message;
};

static inline uint64_t fxl_record_offset(const struct fxtlint_recovery *recovery) {
    return recovery->checker->decoded.record.source.offset;
}

/* recovery.c */
void fxl_output(struct fxtlint_recovery *recovery, const uint8_t *bytes, size_t length);

/* The input up to `end` is not written as it stands. */
void fxl_pass_over(struct fxtlint_recovery *recovery, uint64_t end);

/* Reports a change with the text in `message`, and clears that. */
void fxl_report_change(struct fxtlint_recovery *recovery, enum fxtlint_change_kind kind,
                       enum fxl_rule cause, uint64_t offset, uint64_t length);

/* container.c. `offset` is where the container's bytes stop. */
void fxl_report_container(struct fxtlint_recovery *recovery, struct fxl_ending ending,
                          uint64_t offset, const char *loss);

/* Counts the kept records that end at `end`. More than one must be in view, from `start`. */
void fxl_count_kept(struct fxtlint_recovery *recovery, uint64_t start, uint64_t end,
                    uint64_t records);

/* repair.c. Replaces the parser's record with a copy whose bytes have no error, and
 * reports what it did; or returns false. */
bool fxl_repair(struct fxtlint_recovery *recovery, enum fxl_standing standing);

/* placeholders.c. Defines what the parser's record refers to in vain. */
void fxl_add_placeholders(struct fxtlint_recovery *recovery);

/* openers.c */
fxl_label fxl_remember_opener(struct fxtlint_recovery *recovery);
void fxl_openers_free(struct fxtlint_recovery *recovery);

/* spans.c */
void fxl_note_time(struct fxtlint_recovery *recovery);
void fxl_close_spans(struct fxtlint_recovery *recovery);

/* compose.c: writes a record that recovery has made, which must fit the format, to the output. */
void fxl_put_record(struct fxtlint_recovery *recovery, struct fxt_record record);

#endif
