/* Follows the merged streams from packet to packet, and notices and counts what they have lost. */
#ifndef FXL_CTF_RECORDS_LOSSES_H
#define FXL_CTF_RECORDS_LOSSES_H

#include "ctf/merge.h"

struct ctf_loss {
    uint64_t events; /* that the tracer discarded */
    uint64_t packets;
};

struct ctf_losses {
    struct ctf_merge *merge;
    struct ctf_progress *sources;
    struct fxl_map streams; /* a stream can have a source in each snapshot */
    struct ctf_loss distinct;
};

/* Starts a pass, with zeros or with what the last pass left. False if the job was given up. */
bool ctf_losses_start(struct ctf_losses *losses, struct ctf_merge *merge);
void ctf_losses_free(struct ctf_losses *losses);

/* Whether events are missing since the last call for this source. `errors` is how many its last
 * step has found. */
bool ctf_losses_follow(struct ctf_losses *losses, const struct ctf_source *source, uint64_t errors);

/* After a pass. What several snapshots have in common counts once. */
struct ctf_loss ctf_losses_total(struct ctf_losses *losses);

#endif
