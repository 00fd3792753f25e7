/* Recovery: push a cut or damaged trace in pieces of any size, get one that has no error.
 *
 * Whole records come out byte for byte, in the input's order and byte order. The output does not
 * depend on the pieces. */
#ifndef FXTLINT_RECOVERY_H
#define FXTLINT_RECOVERY_H

#include <fxtlint/parser.h>

#ifdef __cplusplus
extern "C" {
#endif

enum fxtlint_change_kind {
    FXTLINT_DROPPED,  /* the bytes are left out */
    FXTLINT_REPAIRED, /* the record is kept, with other bytes */
    FXTLINT_ADDED     /* records that the input lacks are put before `offset`; `length` is 0 */
};

/* The library owns it, and later releases may append members. */
struct fxtlint_change {
    enum fxtlint_change_kind kind;
    const struct fxtlint_rule *cause;
    uint64_t offset; /* in the decompressed input */
    uint64_t length;
    const char *message; /* one line of UTF-8 without control characters */
};

typedef bool fxtlint_change_fn(void *context, const struct fxtlint_change *change);

enum fxtlint_recovery_option {
    FXTLINT_RECOVERY_CLOSE_SPANS,    /* 1 ends what is open at the end. Default 0. */
    FXTLINT_RECOVERY_TABLE_MEMORY,   /* as FXTLINT_OPTION_TABLE_MEMORY */
    FXTLINT_RECOVERY_TIMELINE_MEMORY /* as FXTLINT_OPTION_TIMELINE_MEMORY, for closing spans */
};

struct fxtlint_recovery;

/* `on_output` gets the new trace in pieces, and nothing if no record is found. `on_change` may be
 * NULL. Returns NULL without memory. */
FXTLINT_API struct fxtlint_recovery *
fxtlint_recovery_new(fxtlint_bytes_fn *on_output, fxtlint_change_fn *on_change, void *context);
FXTLINT_API void fxtlint_recovery_free(struct fxtlint_recovery *recovery);

/* Only before the first push. */
FXTLINT_API enum fxtlint_status fxtlint_recovery_set(struct fxtlint_recovery *recovery,
                                                     enum fxtlint_recovery_option option,
                                                     uint64_t value);

/* As fxtlint_parser_push. After any final status the output is not whole. */
FXTLINT_API FXTLINT_MUST_USE enum fxtlint_status
fxtlint_recovery_push(struct fxtlint_recovery *recovery, const void *bytes, size_t length);

/* As fxtlint_parser_finish. Returns AGAIN at most once: if a record over 1 MiB had to be seen to
 * its end before any of it could be written, or to close the spans of an unsorted trace. The
 * output and the changes then go on where they stopped. */
FXTLINT_API FXTLINT_MUST_USE enum fxtlint_status
fxtlint_recovery_finish(struct fxtlint_recovery *recovery, enum fxtlint_ending ending,
                        const char *detail);

/* The input's records that are in the output, repaired or not. */
FXTLINT_API uint64_t fxtlint_recovery_record_count(const struct fxtlint_recovery *recovery);

/* One line on why recovery stopped, or NULL if it has not. */
FXTLINT_API const char *fxtlint_recovery_failure(const struct fxtlint_recovery *recovery);

#ifdef __cplusplus
}
#endif

#endif
