/* Decides where the events of a damaged range are. */
#ifndef FXL_CTF_SALVAGE_JUDGE_H
#define FXL_CTF_SALVAGE_JUDGE_H

#include "ctf/stream.h"

enum {
    CTF_JUDGED_BYTES = 32 << 10 /* at most, on each side of the trouble */
};

struct ctf_trouble {
    uint64_t at;
    uint64_t events; /* from the reader up to there, as they are written */
    bool is_fault;   /* else only their times are suspect */
};

/* Judges from where the reader stands to past the trouble. Sets the turns of the stream's salvage,
 * and how far they hold. It may give the job up. */
void ctf_judge(struct ctf_stream *stream, struct ctf_trouble trouble);

void ctf_judge_free(struct ctf_judge *judge, struct fxl_budget *budget);

#endif
