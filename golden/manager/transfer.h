/* From a provider's buffer, which may hold anything, to the archive. */
#ifndef FXM_TRANSFER_H
#define FXM_TRANSFER_H

#include "manager/archive.h"
#include "manager/ledger.h"
#include "provider/buffer.h"
#include "provider/packet.h"

/* The caller sets the first five, and uses it for one call. */
struct fxm_transfer {
    struct fxm_archive *archive;
    struct fxl_walker *walker;
    struct fxm_account *account;
    int fd;
    bool may_be_running; /* the provider */

    char fault[224]; /* the first thing that the provider did wrong, or empty */
    struct fxl_buffer buffer;
    uint8_t *snapshot;
    struct fxl_buffer_head head;
    bool has_section;
    uint64_t copied;
};

/* Serves a SAVE_BUFFER whose count is right. False if the request or the header is at fault. */
bool fxm_transfer_half(struct fxm_transfer *transfer, const struct fxl_packet *request);

/* All that no save has taken. A provider with nothing but its own name is left out. */
void fxm_transfer_rest(struct fxm_transfer *transfer);

/* Before a start that clears: notes what is old, in case the provider dies halfway. */
void fxm_expect_clear(struct fxm_transfer *transfer, enum fxl_disposition disposition);

#endif
