/* Names the cause of what salvage has found. The reader stands where it starts. */
#ifndef FXL_CTF_SALVAGE_CAUSES_H
#define FXL_CTF_SALVAGE_CAUSES_H

#include "ctf/stream.h"

/* Adds a quotation to a message if the bytes at this offset of the file start with text. */
void ctf_mention_text(const struct ctf_stream *stream, uint64_t offset, uint64_t length,
                      struct fxl_text *message);

/* Returns false, and reports nothing, for a last gap that the reader words better as the fault of
 * its first event. */
bool ctf_report_gap(struct ctf_stream *stream, const struct ctf_turn *turn);

/* The reader stands at the first event after the restart. */
void ctf_report_restart(struct ctf_stream *stream);

#endif
