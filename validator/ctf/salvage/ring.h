/* The dump of a ring buffer of packets, whose oldest packet is not the first. */
#ifndef FXL_CTF_SALVAGE_RING_H
#define FXL_CTF_SALVAGE_RING_H

#include "ctf/stream.h"

/* `first` is the file's first packet. If the ring has wrapped, reports that and gives the offset of
 * the oldest packet. Else 0. */
uint64_t ctf_find_wrap(struct ctf_decoder *decoder, const struct ctf_file *file,
                       const struct ctf_packet *first);

#endif
