/* The durable records: strings, thread indexes and names. A writer that finds another at work here
 * does not wait; it writes its references inline this once. */
#ifndef FXP_DEFINITIONS_H
#define FXP_DEFINITIONS_H

#include "trace/threads.h"

/* Writes the records that every run starts with, into a zero-filled buffer. */
void fxp_definitions_set_up(const char *process_name);

/* Forgets all but those. Only while tracing is off, and after the events are gone. */
void fxp_definitions_clear(void);

/* The calls below need a pin. This one fails if another thread is at work or all room is gone. */
bool fxp_definitions_try_lock(void);
void fxp_definitions_unlock(void);

/* Needs the lock. The reference to a string: its index, or else its inline form. */
uint16_t fxp_define_string(const char *text);

/* Gives the thread an index and a durable name, as far as there is room. */
void fxp_introduce_thread(struct fxp_slot *slot);

/* `name` takes FXP_THREAD_NAME_BYTES. Returns the name to use. */
const char *fxp_thread_name(const struct fxp_slot *slot, char *name);

#endif
