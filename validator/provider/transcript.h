/* A transcript: the packets of a manager's FIFOs and its commands, in the order that it dealt with
 * them. docs/provider-checks.md gives the format. */
#ifndef FXL_PROVIDER_TRANSCRIPT_H
#define FXL_PROVIDER_TRANSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/words.h"
#include "provider/layout.h"
#include "provider/packet.h"
#include "provider/rules.h"

#define FXL_TRANSCRIPT_MAGIC UINT64_C(0x4f464946545846f1) /* 0xf1 and "FXTFIFO" */

enum {
    FXL_TRANSCRIPT_VERSION = 1
};

static inline bool fxl_starts_transcript(const uint8_t *bytes, size_t length) {
    return length >= sizeof(uint64_t) && (fxl_load(bytes, false) == FXL_TRANSCRIPT_MAGIC ||
                                          fxl_load(bytes, true) == FXL_TRANSCRIPT_MAGIC);
}

/* The file is this, then entries, as they lie in the writer's memory. */
struct fxl_transcript_head {
    uint64_t magic;
    uint64_t version;
};

#define FXL_TRANSCRIPT_HEAD \
    ((struct fxl_transcript_head){FXL_TRANSCRIPT_MAGIC, FXL_TRANSCRIPT_VERSION})

enum fxl_entry_kind {
    FXL_ENTRY_FROM_PROVIDER = 1,
    FXL_ENTRY_FROM_MANAGER = 2,
    FXL_ENTRY_INITIALIZE = 3, /* data32: enum fxl_buffer_mode; data64: the buffer's size */
    FXL_ENTRY_START = 4,      /* data32: enum fxl_disposition */
    FXL_ENTRY_STOP = 5,
    FXL_ENTRY_TERMINATE = 6,
    FXL_ENTRY_CLOSE = 7, /* either side closed the FIFO */
    FXL_ENTRY_HEADER = 8 /* optional; data64: the durable size that the buffer's header gives */
};

struct fxl_entry {
    uint16_t kind;
    uint16_t length; /* of a packet's message, at most 65535; 0 for the others */
    uint32_t provider;
    uint64_t time; /* nanoseconds on any clock, or 0; no rule looks at it */
    struct fxl_packet packet;
};
_Static_assert(sizeof(struct fxl_entry) == 32, "an entry has no padding");

/* `length` is the message's true one. At most 16 of its bytes are read. */
struct fxl_entry fxl_packet_entry(enum fxl_entry_kind kind, uint32_t provider, uint64_t time,
                                  const void *message, size_t length);
struct fxl_entry fxl_command_entry(enum fxl_entry_kind kind, uint32_t provider, uint64_t time,
                                   uint32_t data32, uint64_t data64);

/* The commands that one provider has had, and the packets that it has sent. Starts as all zeros. */
struct fxl_fifo_state {
    bool open;
    bool terminating;
    bool save_outstanding;
    bool reply_allowed; /* also after a clear has made the save void */
    bool saves_overlap; /* `save` came before the reply to an earlier one */
    uint32_t mode;
    uint32_t next_count;
    /* Starts and stops alternate, and so do their answers: an odd number means running. */
    uint64_t commands;
    uint64_t answers;
    uint64_t dispositions; /* two bits for each start that waits for a STOPPED, the next lowest */
    uint64_t durable_size; /* or a bound on it */
    uint64_t durable_end;
    struct fxl_packet save;
};

struct fxl_fifo_fault {
    enum fxl_fifo_rule rule;
    size_t offset; /* of the faulty field, in the entry */
    char message[160];
};

/* Takes the provider's next entry. Returns false, with its first fault, if it breaks a rule. Either
 * way the state follows it, so that one mistake is one fault. */
bool fxl_fifo_check(struct fxl_fifo_state *state, const struct fxl_entry *entry,
                    struct fxl_fifo_fault *fault);

#endif
