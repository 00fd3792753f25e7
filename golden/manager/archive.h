/* The stream of records: straight to the caller, or into a file that the caller gets later. */
#ifndef FXM_ARCHIVE_H
#define FXM_ARCHIVE_H

#include <fxtmanager/manager.h>

enum {
    FXM_STAGING_BYTES = 1 << 18
};

/* After a failure nothing more is added. */
struct fxm_archive {
    fxtmanager_bytes_fn *on_output;
    void *context;
    int spool; /* -1 if the transfer is not deferred */
    uint64_t spooled;
    uint64_t committed; /* the spool has whole records up to here */
    uint64_t delivered;
    bool has_output_failed;
    const char *failure;
    int error; /* the errno that goes with it, or 0 */
    size_t staged;
    uint8_t staging[FXM_STAGING_BYTES];
};

/* Takes over the spool. */
void fxm_archive_open(struct fxm_archive *archive, fxtmanager_bytes_fn *on_output, void *context,
                      int spool);

/* The first failure stays. */
void fxm_archive_fail(struct fxm_archive *archive, const char *failure, int error);

/* Each returns false once anything has failed. */
bool fxm_archive_add(struct fxm_archive *archive, const void *bytes, size_t length);
bool fxm_archive_add_word(struct fxm_archive *archive, uint64_t word);
bool fxm_archive_flush(struct fxm_archive *archive);

/* Flushes, and hands the caller what the spool has gained. */
bool fxm_archive_deliver(struct fxm_archive *archive);

/* After a failure that is not the output's, hands over what was committed, and spoils the spool. */
void fxm_archive_salvage(struct fxm_archive *archive);

#endif
