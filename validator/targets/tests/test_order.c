/* The rules that depend on time order must not depend on file order, nor on the memory limit. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "fxt/timeline/order.h"
#include "support/trace.h"
#include "targets/targets.h"

enum {
    MOST_EVENTS = 20000,
    SHUFFLES = 10,
    DEEPEST = 512
};

struct event {
    uint64_t time;
    uint64_t pid;
    uint64_t id;
    const char *name;
    enum fxt_event_type type;
};

static struct event events[MOST_EVENTS];
static size_t event_count;

/* Each has a time of its own, so there is only one time order. */
static void add(enum fxt_event_type type, uint64_t pid, uint64_t id, const char *name) {
    assert_true(event_count < MOST_EVENTS);
    events[event_count] = (struct event){event_count + 1, pid, id, name, type};
    event_count++;
}

static void add_nest(enum fxt_event_type begin, enum fxt_event_type end, size_t depth) {
    for (size_t i = 0; i < 2 * depth; i++) {
        add(i < depth ? begin : end, 1, 7, "nest");
    }
}

/* Ids are used again, by both processes, but never while they are open. */
static void add_innocent_events(void) {
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t pid = 1 + round % 2;
        uint64_t id = round % 101;
        add(FXT_EVENT_DURATION_BEGIN, pid, 0, "work");
        add(FXT_EVENT_FLOW_BEGIN, pid, id, "flow");
        add(FXT_EVENT_ASYNC_BEGIN, pid, id, "outer");
        add(FXT_EVENT_ASYNC_BEGIN, pid, id, "inner");
        add(FXT_EVENT_ASYNC_END, pid, id, "inner");
        add(FXT_EVENT_ASYNC_END, pid, id, "outer");
        add(FXT_EVENT_FLOW_END, pid, id, "flow");
        add(FXT_EVENT_INSTANT, pid, 0, "tick");
        add(FXT_EVENT_DURATION_END, pid, 0, "work");
    }
    add_nest(FXT_EVENT_DURATION_BEGIN, FXT_EVENT_DURATION_END, DEEPEST);
    add_nest(FXT_EVENT_ASYNC_BEGIN, FXT_EVENT_ASYNC_END, DEEPEST);
}

static void start_innocent_trace(void) {
    event_count = 0;
    add_innocent_events();
}

static void add_faults(void) {
    add(FXT_EVENT_DURATION_BEGIN, 1, 0, "work");
    add(FXT_EVENT_FLOW_BEGIN, 1, 1, "flow");
    add(FXT_EVENT_FLOW_BEGIN, 1, 1, "again");
    add(FXT_EVENT_INSTANT, 1, 0, "tick");
    add(FXT_EVENT_FLOW_END, 1, 1, "after the instant");
    add(FXT_EVENT_DURATION_END, 1, 0, "work");
    add(FXT_EVENT_FLOW_BEGIN, 3, 2, "one process");
    add(FXT_EVENT_FLOW_BEGIN, 4, 2, "another");
    add(FXT_EVENT_FLOW_STEP, 5, 2, "a third");
    add(FXT_EVENT_FLOW_END, 4, 2, "another");
    add(FXT_EVENT_FLOW_END, 3, 2, "one process");
    add(FXT_EVENT_ASYNC_BEGIN, 1, 1, "first");
    add(FXT_EVENT_ASYNC_BEGIN, 2, 1, "second");
    add(FXT_EVENT_ASYNC_END, 1, 1, "first");
    add(FXT_EVENT_ASYNC_END, 2, 1, "second");
    add_nest(FXT_EVENT_DURATION_BEGIN, FXT_EVENT_DURATION_END, DEEPEST + 1);
    add_nest(FXT_EVENT_ASYNC_BEGIN, FXT_EVENT_ASYNC_END, DEEPEST + 1);
}

static const uint64_t none[TARGET_RULE_COUNT];
static const uint64_t faults[TARGET_RULE_COUNT] = {
    [PERFETTO_FLOW_ID] = 2,    [PERFETTO_FLOW_SLICE] = 1, [PERFETTO_ASYNC_ID] = 1,
    [PERFETTO_ASYNC_NAME] = 1, [PERFETTO_DEEP_STACK] = 2,
};

static void shuffle(uint64_t seed, size_t first) {
    for (size_t i = event_count; i > first + 1; i--) {
        size_t other = first + random_below(&seed, i - first);
        struct event moved = events[i - 1];
        events[i - 1] = events[other];
        events[other] = moved;
    }
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    assert_non_null(strstr(finding->message, finding->rule == &fxl_target_rules[TARGET_INCOMPLETE]
                                                 ? "memory limit"
                                                 : "Perfetto"));
    return true;
}

static struct fxt_record record_of(const struct event *event, uint64_t offset) {
    return (struct fxt_record){
        .kind = FXT_KIND_EVENT,
        .timestamp = event->time,
        .thread = {.pid = event->pid, .tid = event->pid},
        .name = {.text = event->name, .length = strlen(event->name)},
        .as.event = {.type = (uint8_t)event->type, .id = event->id},
        .source = {.offset = offset, .ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND},
    };
}

/* Returns the number of passes. */
static unsigned check(struct fxl_targets_setup setup, uint64_t counts[TARGET_RULE_COUNT]) {
    setup.rules = FXL_PERFETTO_RULES | FXL_RULE_BIT(TARGET_INCOMPLETE);
    setup.on_finding = on_finding;
    struct fxl_targets *targets = fxl_targets_new(&setup);
    assert_non_null(targets);
    for (size_t i = 0; i < event_count; i++) {
        const struct fxt_record record = record_of(&events[i], i * 64);
        assert_true(fxl_targets_add(targets, &record));
    }
    bool again = !fxl_targets_finish(targets);
    for (size_t i = 0; again && i < event_count; i++) {
        const struct fxt_record record = record_of(&events[i], i * 64);
        fxl_targets_add_again(targets, &record);
    }
    if (again) {
        fxl_targets_finish_again(targets, NULL);
    }
    for (unsigned rule = 0; rule < TARGET_RULE_COUNT; rule++) {
        counts[rule] = fxl_targets_count(targets, (enum fxl_target_rule)rule);
    }
    fxl_targets_free(targets);
    return again ? 2 : 1;
}

static void assert_in_any_order(const uint64_t expected[TARGET_RULE_COUNT]) {
    for (uint64_t seed = 0; seed <= SHUFFLES; seed++) {
        uint64_t counts[TARGET_RULE_COUNT];
        assert_int_equal(check((struct fxl_targets_setup){0}, counts), 1);
        assert_memory_equal(counts, expected, sizeof counts);
        shuffle(seed, 0);
    }
}

static void file_order_makes_no_warning(void **state) {
    (void)state;
    start_innocent_trace();
    assert_in_any_order(none);
}

static void file_order_hides_no_warning(void **state) {
    (void)state;
    start_innocent_trace();
    add_faults();
    assert_in_any_order(faults);
}

static void late_disorder_takes_a_second_pass_and_counts_each_fault_once(void **state) {
    (void)state;
    start_innocent_trace();
    add_faults();
    add_innocent_events();
    add_faults();
    assert_true(event_count > FXL_PRELUDE_EVENTS + 1000);
    for (uint64_t seed = 0; seed <= SHUFFLES; seed++) {
        uint64_t counts[TARGET_RULE_COUNT];
        assert_int_equal(check((struct fxl_targets_setup){.max_per_rule = seed % 2}, counts),
                         seed ? 2 : 1);
        for (size_t rule = 0; rule < TARGET_RULE_COUNT; rule++) {
            /* A thread is not followed after it was too deep. */
            size_t once = rule == PERFETTO_FLOW_SLICE || rule == PERFETTO_DEEP_STACK;
            assert_int_equal(counts[rule], 2 * faults[rule] - once);
        }
        shuffle(seed, FXL_PRELUDE_EVENTS + 1);
    }
}

/* Each word is a flow event of one id: b, s or e for its type, and a digit for its process. */
static uint64_t flow_findings(const char *words, unsigned release) {
    event_count = 0;
    for (; *words; words += words[2] ? 3 : 2) {
        uint64_t pid = (uint64_t)(words[1] - '0');
        add(FXT_EVENT_DURATION_BEGIN, pid, 0, "work");
        add(*words == 'b'   ? FXT_EVENT_FLOW_BEGIN
            : *words == 's' ? FXT_EVENT_FLOW_STEP
                            : FXT_EVENT_FLOW_END,
            pid, 1, "flow");
        add(FXT_EVENT_DURATION_END, pid, 0, "work");
    }
    shuffle(release, 0);
    uint64_t counts[TARGET_RULE_COUNT];
    check((struct fxl_targets_setup){.perfetto_release = release}, counts);
    return counts[PERFETTO_FLOW_ID];
}

static void from_release_57_each_process_has_its_own_flow(void **state) {
    (void)state;
    static const struct {
        const char *events;
        uint64_t before;
        uint64_t after;
    } cases[] = {
        {"b1 s2 e3 b2 e1", 0, 0},
        {"s1 e1", 0, 0},
        {"b1 b1 e1", 1, 1},
        {"b1 b2 s1 s2 e1 e2 b3 e1", 1, 0},
        {"b1 b2 e2 s1 e1 b3 e1 s2", 1, 0},
        {"b1 b2 b2 e1 e2", 2, 1},
        {"b1 b2 s3 e3 e1 e2", 1, 2},
        {"b1 b2 e1 s3 e2", 1, 1},
        {"b1 b2 e2 e3 b1", 1, 2}, /* the dropped end leaves the first flow open */
        {"b1 b2 e1 b3 s4 e4 e2 s4", 1, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(flow_findings(cases[i].events, 56), cases[i].before);
        assert_int_equal(flow_findings(cases[i].events, 57), cases[i].after);
    }
}

static bool note_message(void *context, const struct fxtlint_finding *finding) {
    const char *quote = strchr(finding->message, '"');
    fxl_text_add(context, "%.30s ", quote ? quote : finding->message);
    return true;
}

static void feed(struct fxl_targets *targets, uint64_t time, enum fxt_event_type type, uint64_t id,
                 const char *name) {
    const struct fxt_record record = record_of(&(struct event){time, 1, id, name, type}, time);
    assert_true(fxl_targets_add(targets, &record));
}

static void a_sorted_trace_keeps_only_the_names_and_ids_in_use(void **state) {
    (void)state;
    struct fxl_text messages = {0};
    struct fxl_targets *targets = fxl_targets_new(
        &(struct fxl_targets_setup){.rules = FXL_TIME_ORDER_RULES | FXL_RULE_BIT(TARGET_INCOMPLETE),
                                    .max_per_rule = 2,
                                    .timeline_memory = 4 << 20,
                                    .on_finding = note_message,
                                    .context = &messages});
    assert_non_null(targets);
    uint64_t time = 0;
    feed(targets, time++, FXT_EVENT_ASYNC_BEGIN, 0, "operation");
    feed(targets, time++, FXT_EVENT_FLOW_BEGIN, 0, "flow");
    feed(targets, time++, FXT_EVENT_DURATION_BEGIN, 0, "work");
    const struct fxt_record second =
        record_of(&(struct event){time, 2, 0, "private", FXT_EVENT_FLOW_BEGIN}, 1000);
    assert_true(fxl_targets_add(targets, &second));
    const uint64_t rounds = 100000;
    for (uint64_t id = 1; id <= rounds; id++) {
        char name[32];
        (void)snprintf(name, sizeof name, "n%u", (unsigned)id);
        feed(targets, time++, FXT_EVENT_ASYNC_BEGIN, id, name);
        feed(targets, time++, FXT_EVENT_INSTANT, 0, name);
        feed(targets, time++, FXT_EVENT_FLOW_STEP, 0, "step");
        feed(targets, time++, FXT_EVENT_ASYNC_END, id, name);
    }
    feed(targets, time++, FXT_EVENT_ASYNC_END, 0, "other");
    feed(targets, time, FXT_EVENT_FLOW_BEGIN, 0, "again");
    const struct fxt_record third =
        record_of(&(struct event){time, 3, 0, "step", FXT_EVENT_FLOW_STEP}, time + 1);
    assert_true(fxl_targets_add(targets, &third));
    assert_true(fxl_targets_finish(targets));
    assert_int_equal(fxl_targets_count(targets, TARGET_INCOMPLETE), 0);
    assert_int_equal(fxl_targets_count(targets, PERFETTO_FLOW_SLICE), rounds + 1);
    assert_non_null(strstr(messages.data, "\"n1\" (byte 4)"));
    assert_non_null(strstr(messages.data, "\"operation\" (byte 0)"));
    assert_non_null(strstr(messages.data, "\"flow\" (byte 1)"));
    assert_non_null(strstr(messages.data, "\"private\" (byte 1000)"));
    fxl_targets_free(targets);
}

/* Returns whether the check was complete. */
static bool check_within(struct fxl_targets_setup limits) {
    uint64_t counts[TARGET_RULE_COUNT];
    check(limits, counts);
    assert_in_range(counts[TARGET_INCOMPLETE], 0, 1);
    for (size_t rule = 0; rule < TARGET_INCOMPLETE; rule++) {
        assert_in_range(counts[rule], counts[TARGET_INCOMPLETE] ? 0 : faults[rule], faults[rule]);
    }
    return counts[TARGET_INCOMPLETE] == 0;
}

static void a_limit_is_reported_and_invents_nothing(void **state) {
    (void)state;
    start_innocent_trace();
    add_faults();
    shuffle(1, 0);
    uint64_t limit = 1;
    while (!check_within((struct fxl_targets_setup){.timeline_memory = limit})) {
        limit += 1 + limit / 8;
    }
    assert_in_range(limit, 32 * event_count, 100 * event_count);
    assert_false(check_within((struct fxl_targets_setup){.table_memory = 1}));
    assert_true(check_within((struct fxl_targets_setup){.table_memory = 4096}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_order_makes_no_warning),
        cmocka_unit_test(file_order_hides_no_warning),
        cmocka_unit_test(late_disorder_takes_a_second_pass_and_counts_each_fault_once),
        cmocka_unit_test(from_release_57_each_process_has_its_own_flow),
        cmocka_unit_test(a_sorted_trace_keeps_only_the_names_and_ids_in_use),
        cmocka_unit_test(a_limit_is_reported_and_invents_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
