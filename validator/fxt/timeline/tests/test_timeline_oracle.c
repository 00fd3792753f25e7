/* The timeline against brute force, on small random timelines in which many times are equal. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"

enum {
    MAX_EVENTS = 16,
    TIMES = 7,
    CASES = 4000
};

struct event {
    uint8_t type;
    uint8_t thread;
    uint64_t time;
    uint64_t data; /* the end or the id; the oracle puts a matched begin's end here */
    bool closed;
};

struct timeline {
    struct event events[MAX_EVENTS];
    size_t count;
};

struct verdict {
    uint64_t spare_ends;
    uint64_t open_begins;
    uint64_t flows_outside;
    bool overlap;
    bool async;
    bool flow;
};

static void sort_stably(struct timeline *timeline) {
    struct event *events = timeline->events;
    for (size_t i = 1; i < timeline->count; i++) {
        for (size_t j = i; j > 0 && events[j - 1].time > events[j].time; j--) {
            struct event moved = events[j];
            events[j] = events[j - 1];
            events[j - 1] = moved;
        }
    }
}

/* The last event before this one that has the type, is still open, and shares its thread or id. */
static struct event *innermost(struct timeline *timeline, size_t before, uint8_t type) {
    const struct event *event = &timeline->events[before];
    for (size_t i = before; i-- > 0;) {
        struct event *earlier = &timeline->events[i];
        bool related = type == FXT_EVENT_DURATION_BEGIN ? earlier->thread == event->thread
                                                        : earlier->data == event->data;
        if (earlier->type == type && !earlier->closed && related) {
            return earlier;
        }
    }
    return NULL;
}

static bool is_inside_a_duration(struct timeline *timeline, size_t index) {
    const struct event *flow = &timeline->events[index];
    for (size_t i = 0; i < timeline->count; i++) {
        const struct event *slice = &timeline->events[i];
        if (slice->type == FXT_EVENT_DURATION_COMPLETE && slice->thread == flow->thread &&
            slice->time <= flow->time && flow->time <= slice->data) {
            return true;
        }
    }
    return innermost(timeline, index, FXT_EVENT_DURATION_BEGIN) != NULL;
}

static void pair_event(struct timeline *timeline, size_t index, struct verdict *verdict) {
    const struct event *event = &timeline->events[index];
    bool flow = event->type >= FXT_EVENT_FLOW_BEGIN;
    uint8_t first = flow ? FXT_EVENT_FLOW_BEGIN : FXT_EVENT_ASYNC_BEGIN;
    verdict->flows_outside += flow && !is_inside_a_duration(timeline, index);
    if (event->type == FXT_EVENT_DURATION_END) {
        struct event *begin = innermost(timeline, index, FXT_EVENT_DURATION_BEGIN);
        verdict->spare_ends += !begin;
        if (begin) {
            begin->closed = true;
            begin->data = event->time;
        }
    } else if (event->type > first) {
        struct event *begin = innermost(timeline, index, first);
        if (begin) {
            begin->closed = event->type == first + 2;
        } else {
            *(flow ? &verdict->flow : &verdict->async) = true;
        }
    }
}

static bool is_slice(const struct event *event) {
    return event->type == FXT_EVENT_DURATION_COMPLETE ||
           (event->type == FXT_EVENT_DURATION_BEGIN && event->closed);
}

static struct verdict judge(struct timeline timeline) {
    struct verdict verdict = {0};
    sort_stably(&timeline);
    for (size_t i = 0; i < timeline.count; i++) {
        pair_event(&timeline, i, &verdict);
    }
    for (const struct event *a = timeline.events; a < timeline.events + timeline.count; a++) {
        verdict.open_begins += a->type == FXT_EVENT_DURATION_BEGIN && !a->closed;
        verdict.async |= a->type == FXT_EVENT_ASYNC_BEGIN && !a->closed;
        verdict.flow |= a->type == FXT_EVENT_FLOW_BEGIN && !a->closed;
        for (const struct event *b = a + 1; b < timeline.events + timeline.count; b++) {
            verdict.overlap |= is_slice(a) && is_slice(b) && a->thread == b->thread &&
                               a->time < b->time && b->time < a->data && a->data < b->data;
        }
    }
    return verdict;
}

/* Mostly whole spans, so that many timelines have no fault. */
static void add_span(struct timeline *timeline, uint64_t *seed) {
    static const uint8_t types[] = {2, 2, 2, 4, 4, 4, 4, 5, 8, 8};
    uint8_t type = types[random_below(seed, COUNT_OF(types))];
    uint8_t thread = random_below(seed, 6) ? 1 : 2;
    uint64_t start = random_below(seed, TIMES);
    uint64_t end = start + random_below(seed, (size_t)(TIMES - start));
    uint64_t data = type == FXT_EVENT_DURATION_COMPLETE ? end : random_below(seed, 2);
    timeline->events[timeline->count++] = (struct event){type, thread, start, data, false};
    if (type >= FXT_EVENT_ASYNC_BEGIN && random_below(seed, 3) == 0) {
        timeline->events[timeline->count++] =
            (struct event){(uint8_t)(type + 1), thread, random_below(seed, TIMES), data, false};
    }
    if (type != FXT_EVENT_DURATION_COMPLETE) {
        uint8_t closing = (uint8_t)(type == FXT_EVENT_DURATION_BEGIN ? type + 1 : type + 2);
        timeline->events[timeline->count++] = (struct event){closing, thread, end, data, false};
    }
}

static struct timeline random_timeline(uint64_t seed) {
    struct timeline timeline = {0};
    for (size_t spans = 2 + random_below(&seed, 4); spans > 0; spans--) {
        add_span(&timeline, &seed);
    }
    for (size_t swaps = random_below(&seed, 3); swaps > 0; swaps--) {
        struct event *one = &timeline.events[random_below(&seed, timeline.count)];
        struct event moved = *one;
        *one = timeline.events[0];
        timeline.events[0] = moved;
    }
    timeline.count -= random_below(&seed, 8) == 0;
    return timeline;
}

static void put_timeline(struct trace *trace, const struct timeline *timeline) {
    static const char *const names[] = {[2] = "B", "E", "X", "ab", "ai", "ae", "fb", "fs", "fe"};
    restart_trace(trace);
    trace->label[0] = '\0';
    for (const struct event *e = timeline->events; e < timeline->events + timeline->count; e++) {
        size_t used = strlen(trace->label);
        (void)snprintf(trace->label + used, sizeof trace->label - used, "%s%s%d,%d ",
                       names[e->type], e->thread == 2 ? "'" : "", (int)e->time, (int)e->data);
        put_event(trace, e->type, e->thread, e->time, e->data);
    }
}

static void check_verdict(const struct outcome *outcome, struct verdict verdict) {
    CHECK(outcome, total_of(outcome, "unmatched-end") == verdict.spare_ends);
    CHECK(outcome, total_of(outcome, "unmatched-begin") == verdict.open_begins);
    CHECK(outcome, total_of(outcome, "flow-outside-duration") == verdict.flows_outside);
    CHECK(outcome, (total_of(outcome, "unmatched-async") > 0) == verdict.async);
    CHECK(outcome, (total_of(outcome, "unmatched-flow") > 0) == verdict.flow);
    /* A missing end makes later ends close the wrong begins, so it may stand for an overlap. */
    bool overlap = total_of(outcome, "overlapping-slices") > 0;
    CHECK(outcome, overlap == verdict.overlap || (verdict.overlap && verdict.open_begins));
}

static void compare_with_the_oracle(struct trace *trace, bool sorted) {
    size_t clean = 0;
    size_t overlapping = 0;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        struct timeline timeline = random_timeline(seed);
        if (sorted) {
            sort_stably(&timeline);
        }
        struct verdict verdict = judge(timeline);
        put_timeline(trace, &timeline);
        struct outcome outcome =
            run_trace(trace, (struct settings){.reference_only = seed % 4 == 0,
                                               .prelude = (size_t)seed % 3 * 4});
        check_verdict(&outcome, verdict);
        CHECK(&outcome, outcome.status == FXTLINT_OK && !(sorted && outcome.second_pass));
        clean += outcome.count == 0;
        overlapping += verdict.overlap;
        free_outcome(&outcome);
    }
    assert_true(clean > CASES / 5 && overlapping > CASES / 50);
}

static void sorted_timelines(void **state) {
    compare_with_the_oracle(*state, true);
}

static void unsorted_timelines(void **state) {
    compare_with_the_oracle(*state, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(sorted_timelines),
        TRACE_TEST(unsorted_timelines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
