/* The manager's commands, and the provider's side of the FIFO. One thread at a time calls these. */
#ifndef FXP_ENGINE_H
#define FXP_ENGINE_H

#include "trace/runtime.h"

/* Removes from the message the descriptor that it keeps. */
void fxp_initialize(struct fxb_message *message, const char *process_name);

void fxp_start(const struct fxb_message *message);
void fxp_stop(void);
void fxp_terminate(void);

/* Handles the packets that have come. */
void fxp_read_fifo(void);
bool fxp_expects_packets(void);

/* Asks for a save if one is due. Returns true if a writer delays it: then call again soon. */
bool fxp_request_save(void);

/* Ends the trace, unless its buffer outlives the manager. */
void fxp_lose_manager(void);

/* In a forked child: lets go of the parent's trace without touching it. */
void fxp_disown_trace(void);

#endif
