/* The durable records: strings, thread indexes and names. A writer that finds another at work here
 * does not wait; it writes its references inline this once. */
#ifndef FXP_DEFINITIONS_H
#define FXP_DEFINITIONS_H

#include <fxtlint/record.h>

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

/* The record that names a thread. It points into the structure, which is not to be copied. */
struct fxp_thread_name {
    struct fxt_record record;
    struct fxt_argument process;
    char text[FXP_THREAD_NAME_BYTES];
};

void fxp_name_thread(const struct fxp_slot *slot, struct fxp_thread_name *name);

#endif
