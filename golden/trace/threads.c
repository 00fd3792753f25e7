#include "trace/threads.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "fxttrace/trace.h"
#include "trace/encode.h"

struct fxp_runtime fxp_runtime;

static struct fxp_slot no_slot = {.state = FXP_PINNED};
_Thread_local struct fxp_slot *fxp_own_slot = &no_slot;
static _Thread_local bool is_ending __attribute__((tls_model("initial-exec")));

static struct fxp_slot *slots;
static uint32_t slots_used;
static uint32_t first_free; /* where a search starts; only a hint */
static pthread_key_t exit_key;
static uint64_t fenced_epoch;
static int visitors;

/* A thread that ends inside a record leaves a chunk that no other can go on in. */
static void release(struct fxp_slot *slot) {
    uint32_t index = (uint32_t)(slot - slots);
    if (LOAD(slot->state) & FXP_PINNED) {
        PUBLISH(slot->state, 0);
    }
    STORE(slot->is_taken, false);
    for (uint32_t hint = LOAD(first_free); index < hint && !REPLACE(first_free, hint, index);) {
        hint = LOAD(first_free);
    }
}

/* The destructors of other keys may trace too, so the slot is kept for one round of them. */
static void on_thread_exit(void *slot) {
    if (!is_ending) {
        is_ending = true;
        if (pthread_setspecific(exit_key, slot) == 0) {
            return;
        }
    }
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
    uint32_t hint = LOAD(first_free);
    for (uint32_t tried = 0; all && tried < FXP_MAX_THREADS; tried++) {
        uint32_t i = (hint + tried) % FXP_MAX_THREADS;
        if (!LOAD(all[i].is_taken)) {
            REPLACE(slots_used, i, i + 1);
            if (!EXCHANGE(all[i].is_taken, true)) {
                REPLACE(first_free, hint, i + 1);
                return &all[i];
            }
        }
    }
    return NULL;
}

static void forget_name(struct fxp_slot *slot) {
    slot->header_mask = 0;
    slot->is_introduced = false;
    slot->is_named_durably = false;
    slot->is_named_in_epoch = false;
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
        if (is_ending) {
            PUBLISH(slot->state, 0); /* the slot's chunk may lie before this thread's events */
        }
        forget_name(slot);
        slot->index = 0;
        slot->tid = (uint32_t)syscall(SYS_gettid);
        slot->name[0] = '\0';
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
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
        slot->index = 0;
        forget_name(slot);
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
        if (epoch == held && fxp_runtime.has_membarrier) {
            PUBLISH(slot->state, epoch | FXP_PINNED); /* as in fxp_pin_again */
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

/* Whether a thread's slot is in an earlier epoch, and has these bits of state. */
static bool has_slot_behind(uint64_t epoch, uint64_t bits) {
    for (uint32_t i = 0, used = LOAD(slots_used); i < used; i++) {
        uint64_t state = LOAD(slots[i].state);
        if ((state & bits) == bits && (state & ~(uint64_t)FXP_PINNED) != epoch &&
            LOAD(slots[i].is_taken)) {
            return true;
        }
    }
    return false;
}

static void fence_all_threads(void) {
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
}

/* A thread pins the epoch that it is in without a fence, so one that is behind may hold a pin that
 * does not show yet. membarrier brings it out, but interrupts every running thread. Busy threads
 * have all moved on by now, and are spared that. */
bool fxp_has_stragglers(uint64_t epoch) {
    if (!has_slot_behind(epoch, FXP_RECORDING)) {
        return false;
    }
    if (fxp_runtime.has_membarrier && LOAD(fenced_epoch) != epoch) {
        fence_all_threads();
        STORE(fenced_epoch, epoch);
    }
    return has_slot_behind(epoch, FXP_RECORDING | FXP_PINNED);
}

void fxttrace_name_thread(const char *name) {
    struct fxp_slot *slot = name ? fxp_take_slot() : NULL;
    if (slot) {
        fxp_copy_cut(slot->name, sizeof slot->name, name);
        forget_name(slot);
    }
}
