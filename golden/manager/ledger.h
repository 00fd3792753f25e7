/* What has been taken from each provider's buffer, and its statistics. */
#ifndef FXM_LEDGER_H
#define FXM_LEDGER_H

#include <fxtmanager/manager.h>

enum fxm_content {
    FXM_SPENT,    /* nothing in the buffer is wanted any more */
    FXM_UNTRIED,  /* the first start has no answer yet, so the header may be missing */
    FXM_CLEARING, /* a clear was asked for: only a time after `newest_old_time` proves it */
    FXM_FRESH
};

/* A buffer folder stores these as they are. The size divides a page, so a write is never torn. */
struct fxm_account {
    uint64_t archive_bytes; /* of the saved data, when this was stored */
    uint64_t pid;
    uint64_t buffer_bytes;
    uint64_t durable_taken;
    uint64_t newest_old_time;
    uint64_t dropped_in_header; /* the part of the header's count that `dropped` has */
    uint64_t dropped;
    uint64_t rolling_bytes;
    uint32_t id;    /* 0 in a free slot */
    uint32_t saves; /* since the last clear */
    uint32_t wrapped_count;
    uint32_t faults;
    uint8_t mode;    /* enum fxl_buffer_mode */
    uint8_t content; /* enum fxm_content */
    uint8_t durable_percent;
    uint8_t is_announced; /* the archive has its provider info record */
    uint8_t has_reported; /* it answered a stop that wrote results */
    char name[FXTMANAGER_MAX_NAME_BYTES + 1];
    uint8_t unused[70];
};
_Static_assert(sizeof(struct fxm_account) == 256, "an account has no padding");

/* All zeros is an empty ledger. Accounts move when one is opened; slots stay. */
struct fxm_ledger {
    struct fxm_account *accounts;
    size_t *by_id; /* the slots in use */
    size_t count;
    size_t capacity;
    size_t lowest_free;
};

/* False without memory. */
bool fxm_ledger_open(struct fxm_ledger *ledger, const struct fxm_account *account, size_t *slot);

/* Frees the slot if the provider left nothing to tell of. */
void fxm_ledger_close(struct fxm_ledger *ledger, size_t slot);

void fxm_ledger_free(struct fxm_ledger *ledger);

/* Does nothing for a provider that left nothing to tell of. */
void fxm_account_report(const struct fxm_account *account, fxtmanager_stats_fn *on_stats,
                        void *context);

/* Copies a name of any bytes as valid UTF-8 without a NUL. */
void fxm_copy_text(char *copy, const char *text, size_t length);

#endif
