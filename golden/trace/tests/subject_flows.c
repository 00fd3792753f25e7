/* One thread begins each flow and then publishes it. The other ends it after loads that miss the
 * cache, during which a processor may already read its counter. */
#include <sched.h>

#include "binding/counter.h"
#include "subject.h"

enum {
    NODES = 1 << 23,
    MOST_FLOWS = 50000,
    SPINS = 20000
};

static _Alignas(128) atomic_uint published[1];
static _Alignas(128) atomic_uint awaited;
static uint32_t *next_node;

static unsigned await(atomic_uint *place, unsigned number) {
    for (unsigned spins = 1;; spins++) {
        unsigned found = atomic_load_explicit(place, memory_order_acquire);
        if (found >= number) {
            return found;
        }
        if (spins % SPINS == 0) {
            sched_yield();
        }
    }
}

/* The three ways of ending take the three paths through the library. */
static void *end_flows(void *unused) {
    uint32_t node = 0;
    for (unsigned id = 1;; id++) {
        atomic_store_explicit(&awaited, id, memory_order_release);
        for (int i = 0; i < 6; i++) {
            node = next_node[node];
        }
        if (await(&published[node / NODES], id) > MOST_FLOWS) {
            return unused;
        }
        if (id % 3 == 0) {
            FXTTRACE_FLOW_END("flows", "job", id);
        } else if (id % 3 == 1) {
            FXTTRACE_FLOW_END("flows", "job", id, FXTTRACE_NULL("n"));
        } else {
            FXTTRACE_FLOW_END_DYNAMIC("flows", "job", id);
        }
    }
}

/* The parameter is how long it may take, in milliseconds: a busy machine hands over slowly. */
void hands_flows_over(void) {
    pthread_t thread;
    next_node = malloc(NODES * sizeof *next_node);
    CHECK(next_node != NULL);
    for (uint32_t i = 0; i < NODES; i++) {
        next_node[i] = (i * 69069U + 1) % NODES;
    }
    CHECK(pthread_create(&thread, NULL, end_flows, NULL) == 0);
    uint64_t deadline = fxb_monotonic() + board->parameter * FXB_NANOSECONDS_PER_MS;
    unsigned id = 1;
    for (; id <= MOST_FLOWS && (id % 16 != 0 || fxb_monotonic() < deadline); id++) {
        await(&awaited, id);
        FXTTRACE_FLOW_BEGIN("flows", "job", id);
        atomic_store_explicit(&published[0], id, memory_order_release);
    }
    await(&awaited, id);
    published[0] = MOST_FLOWS + 1;
    CHECK(pthread_join(thread, NULL) == 0);
    free(next_node);
}
