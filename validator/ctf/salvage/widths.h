/* Notices metadata from a release whose event header has other widths. */
#ifndef FXL_CTF_SALVAGE_WIDTHS_H
#define FXL_CTF_SALVAGE_WIDTHS_H

#include "ctf/stream.h"

/* Reports, and returns true, if the stream has runs of events only with other widths. */
bool ctf_report_other_widths(struct ctf_stream *stream, uint64_t fault_at);

#endif
