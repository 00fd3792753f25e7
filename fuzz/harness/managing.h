/* A manager that a script of bytes drives. It has no timeouts, so a run depends on nothing else. */
#ifndef FUZZ_HARNESS_MANAGING_H
#define FUZZ_HARNESS_MANAGING_H

#include "harness/harness.h"
#include "manager/tests/mock.h"
#include "manager/tests/tally.h"

/* Sets of states are bits. */
#define STATE(name) (1U << FXTMANAGER_##name)

struct stage {
    struct fxt_bytes script; /* what is left of it */
    struct fxtmanager *manager;
    enum fxtmanager_state state;       /* as the events have it */
    struct fxt_text_buffer archive;    /* of every session */
    struct fxt_text_buffer transcript; /* of the latest */
    bool refuses_output;
    uint64_t faulty;       /* bit N: provider N had a fault, for N below 64 */
    bool has_packet_fault; /* one that is not about a buffer */
    uint64_t alerts;
};

/* Each change of state must be one that the controller has. */
void stage_open(struct stage *stage, struct fxt_bytes script);
void stage_close(struct stage *stage);

/* 0 once the script has ended. */
uint8_t next_byte(struct stage *stage);

/* With buffers of 4096 bytes. */
enum fxtmanager_status stage_initialize(struct stage *stage, enum fxtmanager_mode mode,
                                        bool defers);

#endif
