/* Records that continue an earlier one by its id, while others are open too. */
#include "cases/catalog.h"
#include "cases/mixture.h"

enum {
    OPEN_AT_ONCE = 3,
    STEPS = 3
};

static bool is_flow(const struct fxt_record *record) {
    return record->kind == FXT_KIND_EVENT && record->as.event.type >= FXT_EVENT_FLOW_BEGIN;
}

/* One step of the operation `number`, on the thread `tid`. A flow event gets a slice around it. */
static void put_step(struct scenario *scenario, const char *type, unsigned number, uint64_t tid) {
    struct fxt_record slice[2] = {sample(scenario, "duration_begin")};
    struct fxt_record record = sample(scenario, type);
    slice[1] = sample(scenario, "duration_end");
    record.thread.tid = slice[0].thread.tid = slice[1].thread.tid = tid;
    const char *id = record.kind == FXT_KIND_EVENT ? "id" : "module_id";
    set_value(&record, key_named(type_named(type), id), (struct value){.number = 1 + number});
    if (key_named(type_named(type), "name")) {
        record.name = numbered(scenario, "name ", number);
    }
    if (is_flow(&record)) {
        put_aside(scenario, slice[0]);
    }
    put(scenario, record);
    if (is_flow(&record)) {
        put_aside(scenario, slice[1]);
    }
}

static const struct {
    const char *label;
    const char *types[STEPS];
} operations[] = {
    {"async", {"async_begin", "async_instant", "async_end"}},
    {"flow", {"flow_begin", "flow_step", "flow_end"}},
    {"profiler", {"profiler_module", "profiler_mmap", "profiler_mmap"}},
};

/* Three take turns, and a fourth then runs alone. If `number` is 1, each step has a new thread. */
static void build_interleaved(struct scenario *scenario, const struct test_case *test) {
    static const unsigned orders[STEPS][OPEN_AT_ONCE] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}};
    const char *const *types = operations[test->variant].types;
    uint64_t tid = 11;
    for (unsigned step = 0; step < STEPS; step++) {
        for (unsigned i = 0; i < OPEN_AT_ONCE; i++) {
            put_step(scenario, types[step], orders[step][i], tid);
            tid += test->number;
        }
    }
    for (unsigned step = 0; step < STEPS; step++) {
        put_step(scenario, types[step], OPEN_AT_ONCE, tid);
        tid += test->number;
    }
}

static const struct family interleaved = {
    BOTH, GRADE_EXACT, build_interleaved,
    "A record that continues an earlier one keeps its own id and thread, whatever came between."};

void add_related_cases(struct catalog *catalog) {
    for (unsigned i = 0; i < COUNT_OF(operations); i++) {
        add_case(catalog, CASE(interleaved, .variant = i), "combination/%s/interleaved",
                 operations[i].label);
        add_case(catalog, CASE(interleaved, .variant = i, .number = 1),
                 "combination/%s/interleaved-across-threads", operations[i].label);
    }
}
