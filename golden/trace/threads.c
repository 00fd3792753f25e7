#include "trace/threads.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/compiler.h"
#include "core/utf8.h"
#include "fxttrace/trace.h"

struct fxp_runtime fxp_runtime;

static struct fxp_slot no_slot = {.state = FXP_PINNED};
_Thread_local struct fxp_slot *fxp_own_slot = &no_slot;

static struct fxp_slot *slots;
static uint32_t slots_used;
static pthread_key_t exit_key;
static uint64_t fenced_epoch;
static int visitors;

static void release(struct fxp_slot *slot) {
    PUBLISH(slot->state, 0);
    STORE(slot->is_taken, false);
}

static void on_thread_exit(void *slot) {
    fxp_own_slot = &no_slot;
    release(slot);
}

static bool make_slots(void) {
    size_t bytes = FXP_MAX_THREADS * sizeof *slots;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    if (pthread_key_create(&exit_key, on_thread_exit) != 0) {
        munmap(memory, bytes);
        return false;
    }
    STORE(slots, memory);
    return true;
}

bool fxp_threads_set_up(void) {
    for (uint32_t i = 0; i < slots_used; i++) {
        if (&slots[i] != fxp_own_slot) {
            release(&slots[i]);
        }
    }
    fxp_own_slot->tid = (uint32_t)syscall(SYS_gettid);
    fxp_runtime.pid = (uint64_t)getpid();
    visitors = 0;
    fxp_runtime.has_membarrier =
        syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
    return slots || make_slots();
}

static struct fxp_slot *find_free_slot(void) {
    struct fxp_slot *all = LOAD(slots);
    for (uint32_t i = 0; all && i < FXP_MAX_THREADS; i++) {
        REPLACE(slots_used, i, i + 1);
        if (!LOAD(all[i].is_taken) && !EXCHANGE(all[i].is_taken, true)) {
            return &all[i];
        }
    }
    return NULL;
}

struct fxp_slot *fxp_take_slot(void) {
    if (fxp_own_slot != &no_slot) {
        return fxp_own_slot;
    }
    int error = errno;
    struct fxp_slot *slot = find_free_slot();
    if (slot && pthread_setspecific(exit_key, slot) != 0) {
        release(slot);
        slot = NULL;
    }
    if (slot) {
        slot->generation = 0;
        slot->tid = (uint32_t)syscall(SYS_gettid);
        memset(slot->name, 0, sizeof slot->name);
        fxp_own_slot = slot;
    }
    errno = error;
    return slot;
}

static void enter_epoch(struct fxp_slot *slot) {
    slot->chunk = (struct fxp_chunk){0};
    slot->chunk_bytes = 0;
    slot->is_named_in_epoch = false;
    if (slot->generation != fxp_runtime.generation) {
        slot->generation = fxp_runtime.generation;
        slot->header_mask = 0;
        slot->index = 0;
        slot->is_introduced = false;
        slot->is_named_durably = false;
    }
}

uint64_t fxp_pin(struct fxp_slot *slot) {
    uint64_t held = LOAD(slot->state) & ~(uint64_t)FXP_PINNED;
    uint64_t epoch = 0;
    do {
        epoch = LOAD(fxp_runtime.epoch);
        if ((epoch & FXP_RECORDING) == 0) {
            PUBLISH(slot->state, 0);
            return 0;
        }
        /* With membarrier the pin needs no fence, which would wait for the last record's cache
         * lines to come from another processor. */
        if (FXL_LIKELY(fxp_runtime.has_membarrier)) {
            PUBLISH(slot->state, epoch | FXP_PINNED);
            __atomic_signal_fence(__ATOMIC_SEQ_CST);
        } else {
            STORE(slot->state, epoch | FXP_PINNED);
        }
    } while (LOAD(fxp_runtime.epoch) != epoch);
    if (epoch != held) {
        enter_epoch(slot);
    }
    return epoch;
}

void fxp_unpin(struct fxp_slot *slot) {
    PUBLISH(slot->state, LOAD(slot->state) & ~(uint64_t)FXP_PINNED);
}

bool fxp_visit(void) {
    if ((LOAD(fxp_runtime.epoch) & FXP_RECORDING) == 0) {
        return false;
    }
    ADD(visitors, 1);
    if ((LOAD(fxp_runtime.epoch) & FXP_RECORDING) == 0) {
        fxp_end_visit();
        return false;
    }
    return true;
}

void fxp_end_visit(void) {
    ADD(visitors, -1);
}

bool fxp_has_visitors(void) {
    return LOAD(visitors) != 0;
}

bool fxp_has_stragglers(uint64_t epoch) {
    /* Writers pin without a fence, so membarrier forces one on every thread, once in each epoch. */
    if (fxp_runtime.has_membarrier && LOAD(fenced_epoch) != epoch) {
        int error = errno;
        if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0) {
            /* A sandbox that began later forbids the call. Sleeping has the same effect: no store
             * stays in a processor's queue for a millisecond. */
            int cancel_state = 0;
            pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
            usleep(1000);
            pthread_setcancelstate(cancel_state, &cancel_state);
        }
        errno = error;
        STORE(fenced_epoch, epoch);
    }
    for (uint32_t i = 0, used = LOAD(slots_used); i < used; i++) {
        uint64_t state = LOAD(slots[i].state);
        if ((state & FXP_PINNED) != 0 && state != (epoch | FXP_PINNED)) {
            return true;
        }
    }
    return false;
}

void fxttrace_name_thread(const char *name) {
    struct fxp_slot *slot = name ? fxp_take_slot() : NULL;
    if (!slot) {
        return;
    }
    size_t length = strnlen(name, sizeof slot->name - 1);
    while (length > 0 && fxl_utf8_length((uint8_t)name[length]) == 0) {
        length--; /* cut between characters */
    }
    memset(slot->name, 0, sizeof slot->name);
    memcpy(slot->name, name, length);
    slot->is_introduced = false;
    slot->is_named_durably = false;
    slot->is_named_in_epoch = false;
    slot->header_mask = 0;
}
