/* Spans and self times, against the nests that the events were made from. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "fxt/timeline/durations.h"
#include "support/trace.h"

enum {
    THREADS = 3,
    MOST_SLICES = 2000,
    TICKS = 60
};

struct event {
    struct fxl_mark mark;
    uint64_t tid;
    uint64_t place; /* in the file */
};

struct result {
    uint64_t count;
    uint64_t length;
    uint64_t self_time;
};

/* A slice's label is its position. */
struct model {
    uint64_t seed;
    struct event events[2 * MOST_SLICES];
    size_t event_count;
    struct result expected[MOST_SLICES];
    struct result found[MOST_SLICES];
    fxl_label slice_count;
};

static void add_event(struct model *model, uint64_t tid, unsigned type, uint64_t time, uint64_t end,
                      fxl_label label) {
    model->events[model->event_count] =
        (struct event){{time, end, model->event_count, label, type & 15, 0}, tid, 0};
    model->event_count++;
}

/* Slices often start or end together, but none is as long as its parent. Returns their time. */
/* NOLINTNEXTLINE(misc-no-recursion): each level is shorter */
static uint64_t add_children(struct model *model, uint64_t tid, uint64_t start, uint64_t end) {
    uint64_t total = 0;
    for (uint64_t at = start; at < end && model->slice_count < MOST_SLICES;) {
        uint64_t length = random_below(&model->seed, (size_t)(end - at + (at > start)));
        if (random_below(&model->seed, 4) == 0) {
            at++;
            continue;
        }
        fxl_label label = model->slice_count++;
        bool complete = random_below(&model->seed, 2);
        add_event(model, tid, complete ? FXT_EVENT_DURATION_COMPLETE : FXT_EVENT_DURATION_BEGIN, at,
                  at + length, label);
        uint64_t inside = add_children(model, tid, at, at + length);
        if (!complete) {
            add_event(model, tid, FXT_EVENT_DURATION_END, at + length, 0, 0);
        }
        model->expected[label] = (struct result){1, length, length - inside};
        total += length;
        at += length;
    }
    return total;
}

static int by_place(const void *left, const void *right) {
    const struct event *a = left;
    const struct event *b = right;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    return a->mark.offset < b->mark.offset ? -1 : 1;
}

/* Begins and ends of one time keep their order, which says how they pair. */
static void shuffle(struct model *model) {
    uint64_t places[TICKS + 1];
    for (size_t i = 0; i <= TICKS; i++) {
        places[i] = random_below(&model->seed, TICKS);
    }
    for (size_t i = 0; i < model->event_count; i++) {
        struct event *event = &model->events[i];
        event->place = event->mark.type == FXT_EVENT_DURATION_COMPLETE
                           ? random_below(&model->seed, TICKS)
                           : places[event->mark.time];
    }
    qsort(model->events, model->event_count, sizeof *model->events, by_place);
}

static bool note_duration(void *context, const struct fxl_slice *slice, uint64_t self_time) {
    struct result *result = (struct result *)context + slice->origin.label;
    result->count++;
    result->length += slice->end - slice->start;
    result->self_time += self_time;
    return true;
}

/* Returns the number of passes, or 0 if the memory ran out. */
static unsigned measure(struct model *model, uint64_t limit) {
    struct fxl_budget budget = {.limit = limit};
    struct fxl_durations durations;
    fxl_durations_start(&durations, note_duration, model->found, &budget);
    unsigned passes = 0;
    enum fxl_spans_outcome outcome = SPANS_AGAIN;
    for (; outcome == SPANS_AGAIN; passes++) {
        memset(model->found, 0, sizeof model->found);
        bool ok = true;
        for (size_t i = 0; ok && i < model->event_count; i++) {
            struct fxl_mark mark = model->events[i].mark;
            mark.offset = i;
            ok = fxl_spans_add(&durations.spans, &(struct fxt_thread){.tid = model->events[i].tid},
                               &mark);
        }
        outcome = ok ? fxl_durations_finish(&durations) : SPANS_NO_MEMORY;
    }
    fxl_durations_free(&durations);
    assert_int_equal(budget.used, 0);
    if (outcome == SPANS_NO_MEMORY) {
        assert_true(budget.exceeded);
        return 0;
    }
    assert_memory_equal(model->found, model->expected, sizeof model->found);
    return passes;
}

static struct model *new_model(uint64_t seed) {
    struct model *model = test_calloc(1, sizeof *model);
    model->seed = seed;
    for (uint64_t tid = 0; tid < THREADS; tid++) {
        (void)add_children(model, tid, 0, TICKS);
    }
    return model;
}

static void order_within_each_thread_takes_one_pass_and_any_other_two(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct model *model = new_model(seed);
        assert_int_equal(measure(model, UINT64_MAX), 1);
        shuffle(model);
        assert_int_equal(measure(model, UINT64_MAX), 2);
        test_free(model);
    }
}

static void a_limit_gives_a_refusal_or_the_right_times(void **state) {
    (void)state;
    struct model *model = new_model(1);
    shuffle(model);
    uint64_t limit = 0;
    while (measure(model, limit) == 0) {
        limit += 64;
    }
    assert_in_range(limit, 64, 16384 + 64 * model->event_count);
    test_free(model);
}

/* Each slice starts as the one before ends, and before that end is written. */
static void a_sorted_trace_needs_no_memory_for_its_length(void **state) {
    (void)state;
    const uint64_t rounds = 100000;
    const struct fxt_thread thread = {0};
    struct result found[3] = {0};
    struct fxl_budget budget = {.limit = 16384};
    struct fxl_durations durations;
    fxl_durations_start(&durations, note_duration, found, &budget);
    struct fxl_mark outer = {.value = 5 * rounds + 7, .type = FXT_EVENT_DURATION_COMPLETE};
    assert_true(fxl_spans_add(&durations.spans, &thread, &outer));
    for (uint64_t time = 0; time < 5 * rounds; time += 5) {
        struct fxl_mark marks[] = {{time, 0, 0, 1, FXT_EVENT_DURATION_BEGIN, 0},
                                   {time + 2, time + 5, 0, 2, FXT_EVENT_DURATION_COMPLETE, 0},
                                   {time + 2, 0, 0, 0, FXT_EVENT_DURATION_END, 0}};
        for (size_t i = 0; i < 3; i++) {
            assert_true(fxl_spans_add(&durations.spans, &thread, &marks[i]));
        }
    }
    assert_int_equal(fxl_durations_finish(&durations), SPANS_DONE);
    const struct result expected[3] = {
        {1, outer.value, 7}, {rounds, 2 * rounds, 2 * rounds}, {rounds, 3 * rounds, 3 * rounds}};
    assert_memory_equal(found, expected, sizeof found);
    fxl_durations_free(&durations);
}

/* At some depths the stack of spans is full, so a sanitizer sees a read past its top. */
static void complete_events_have_their_parent_at_every_depth(void **state) {
    (void)state;
    for (fxl_label depth = 1; depth <= 33; depth++) {
        struct model *model = test_calloc(1, sizeof *model);
        for (uint64_t level = 0; level < depth; level++) {
            fxl_label span = model->slice_count++;
            fxl_label complete = model->slice_count++;
            uint64_t start = 10 * level;
            uint64_t length = 1000 - 20 * level;
            add_event(model, 0, FXT_EVENT_DURATION_BEGIN, start, 0, span);
            add_event(model, 0, FXT_EVENT_DURATION_COMPLETE, start + 1, start + 4, complete);
            model->expected[span] =
                (struct result){1, length, (level + 1 < depth ? 20 : length) - 3};
            model->expected[complete] = (struct result){1, 3, 3};
        }
        for (uint64_t level = depth; level-- > 0;) {
            add_event(model, 0, FXT_EVENT_DURATION_END, 1000 - 10 * level, 0, 0);
        }
        assert_int_equal(measure(model, UINT64_MAX), 1);
        test_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_within_each_thread_takes_one_pass_and_any_other_two),
        cmocka_unit_test(a_limit_gives_a_refusal_or_the_right_times),
        cmocka_unit_test(a_sorted_trace_needs_no_memory_for_its_length),
        cmocka_unit_test(complete_events_have_their_parent_at_every_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
