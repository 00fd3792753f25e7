/* The manager's side of the FIFO. Every packet is held to the rules of a transcript. */
#ifndef CONFORM_PROVIDER_FIFO_H
#define CONFORM_PROVIDER_FIFO_H

#include "provider/trial.h"

/* Saves a full half at once, and replies unless the session `withholds`. */
void fifo_take_packets(struct trial *trial, const char *awaited);

/* Sends the reply that was withheld, if any, and withholds no more. */
void fifo_release(struct trial *trial);

/* Sends anything, behind the back of the rules. */
void fifo_send(struct trial *trial, struct fxl_packet packet);

/* Tells the rules of a command. */
void fifo_note(struct trial *trial, enum fxl_entry_kind kind, uint32_t data32, uint64_t data64);

/* From here on, the provider may send STOPPED and close the FIFO. */
void fifo_expect_closing(struct trial *trial);

#endif
