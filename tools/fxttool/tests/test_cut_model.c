/* Random traces, in any order, against what an excerpt of their slices must be. */
#include <inttypes.h>
#include <stdio.h>

#include <fxtlint/parser.h>
#include <fxtwriter/writer.h>

#include "support/files.h"
#include "support/run.h"
#include "support/trace.h"

enum {
    ROUNDS = 60,
    THREADS = 3,
    SPANS_PER_THREAD = 40,
    SPANS = THREADS * SPANS_PER_THREAD,
    MOST_EVENTS = 8 * SPANS,
    STEP_NS = 1000
};

/* A span's name is its position, and its begin and end carry it. */
struct span {
    uint64_t start;
    uint64_t end;
    uint64_t tid;
    bool fast; /* its category */
    bool seen;
    char name[8];
};

struct event {
    unsigned type;
    uint64_t time;
    uint64_t id;
    const struct span *span;
};

struct model {
    uint64_t seed;
    struct span spans[SPANS];
    size_t span_count;
    struct event events[MOST_EVENTS];
    size_t event_count;
    uint64_t from;
    uint64_t to;
    uint64_t min_duration;
    size_t depth[THREADS];
    const struct span *open[THREADS][SPANS_PER_THREAD];
    size_t flow_events;
};

static void add_event(struct model *model, unsigned type, uint64_t time, uint64_t id,
                      const struct span *span) {
    model->events[model->event_count++] = (struct event){type, time, id, span};
}

/* Every step has a time of its own, so that any order of the file means the same. */
static void build_slices(struct model *model) {
    struct span *open[THREADS][SPANS_PER_THREAD];
    size_t depth[THREADS] = {0};
    size_t begun[THREADS] = {0};
    size_t ended = 0;
    for (uint64_t now = 0; ended < SPANS; now += STEP_NS) {
        size_t tid = random_below(&model->seed, THREADS);
        if (begun[tid] < SPANS_PER_THREAD && random_below(&model->seed, 5) < 3) {
            struct span *span = &model->spans[model->span_count];
            *span = (struct span){now, 0, tid, random_below(&model->seed, 2) == 0, false, ""};
            snprintf(span->name, sizeof span->name, "%u", (unsigned)model->span_count++ % SPANS);
            open[tid][depth[tid]++] = span;
            begun[tid]++;
        } else if (depth[tid] > 0) {
            open[tid][--depth[tid]]->end = now;
            ended++;
        }
    }
}

static void build_events(struct model *model) {
    for (size_t i = 0; i < SPANS; i++) {
        const struct span *span = &model->spans[i];
        if (random_below(&model->seed, 3) == 0) {
            add_event(model, FXT_EVENT_DURATION_COMPLETE, span->start, 0, span);
        } else {
            add_event(model, FXT_EVENT_DURATION_BEGIN, span->start, 0, span);
            add_event(model, FXT_EVENT_DURATION_END, span->end, 0, span);
        }
        /* Ids are shared by operations that overlap, and used again by later flows. */
        add_event(model, FXT_EVENT_ASYNC_BEGIN, span->start, i % 3, span);
        add_event(model, FXT_EVENT_ASYNC_INSTANT, span->start + STEP_NS / 2, i % 3, span);
        add_event(model, FXT_EVENT_ASYNC_END, span->end, i % 3, span);
        unsigned type = i % 4 == 3 ? FXT_EVENT_FLOW_END : FXT_EVENT_FLOW_BEGIN + (i % 4 != 0);
        add_event(model, type, span->start + STEP_NS / 2, i / 4 % 2, span);
    }
}

static int by_time(const void *left, const void *right) {
    const struct event *a = left;
    const struct event *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (int)a->type - (int)b->type;
}

static void order_events(struct model *model, size_t swaps) {
    qsort(model->events, model->event_count, sizeof *model->events, by_time);
    for (size_t i = 0; i < swaps; i++) {
        struct event *a = &model->events[random_below(&model->seed, model->event_count)];
        struct event *b = &model->events[random_below(&model->seed, model->event_count)];
        struct event held = *a;
        *a = *b;
        *b = held;
    }
}

/* Names go through one index, which is defined anew each time. */
static void write_trace(struct model *model, bool mixed_rates) {
    struct fxtwriter *writer = NULL;
    const struct fxtwriter_config config = {.flags = FXTWRITER_ALLOW_UNPORTABLE,
                                            .memory_size = 1 << 18};
    assert_int_equal(fxtwriter_open(&writer, "in.fxt", &config), FXTWRITER_OK);
    for (size_t i = 0; i < model->event_count; i++) {
        const struct event *event = &model->events[i];
        uint32_t provider = 1 + (uint32_t)random_below(&model->seed, 2);
        uint64_t ns_per_tick = mixed_rates && provider == 2 ? 500 : 1;
        assert_int_equal(fxtwriter_provider(writer, provider, "p", 1000000000 / ns_per_tick), 0);
        struct fxt_record name = {.kind = FXT_KIND_STRING,
                                  .name = fxtwriter_string(event->span->name),
                                  .as.definition.index = 100};
        struct fxt_record record = {
            .kind = FXT_KIND_EVENT,
            .timestamp = event->time / ns_per_tick,
            .thread = {.pid = 9, .tid = event->span->tid},
            .category = fxtwriter_string(event->span->fast ? "fast" : "slow"),
            .name = name.name,
            .as.event = {(uint8_t)event->type, event->span->end / ns_per_tick, event->id}};
        record.name.ref = 100;
        assert_int_equal(fxtwriter_write(writer, &name), FXTWRITER_OK);
        assert_int_equal(fxtwriter_write(writer, &record), FXTWRITER_OK);
    }
    assert_int_equal(fxtwriter_close(writer), FXTWRITER_OK);
}

static bool refuse_finding(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    fail_msg("%s: %s", finding->rule->id, finding->message);
    return false;
}

static uint64_t clip(const struct model *model, uint64_t time) {
    time = time > model->from ? time : model->from;
    return time < model->to ? time : model->to;
}

/* Keeps the excerpt's events, with their position in place of an id. */
static bool collect(void *context, const struct fxt_record *record) {
    struct model *model = context;
    if (record->kind != FXT_KIND_EVENT) {
        return true;
    }
    char name[8];
    snprintf(name, sizeof name, "%.*s", (int)record->name.length, record->name.text);
    const struct span *span = &model->spans[strtoul(name, NULL, 10)];
    assert_int_equal(record->source.ticks_per_second, 1000000000);
    assert_int_equal(record->thread.tid, span->tid);
    assert_in_range(record->timestamp, model->from, model->to);
    if (record->as.event.type == FXT_EVENT_DURATION_COMPLETE) {
        assert_int_equal(record->as.event.end, clip(model, span->end));
    }
    add_event(model, record->as.event.type, record->timestamp, model->event_count, span);
    return true;
}

static void lint(const void *bytes, size_t length, struct model *model) {
    struct fxtlint_parser *parser = fxtlint_parser_new(refuse_finding, model);
    fxtlint_parser_on_record(parser, collect, NULL);
    model->event_count = 0;
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        assert_int_equal(fxtlint_parser_push(parser, bytes, length), FXTLINT_OK);
        status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    assert_int_equal(status, FXTLINT_OK);
    fxtlint_parser_free(parser);
}

static int as_a_reader_sorts(const void *left, const void *right) {
    const struct event *a = left;
    const struct event *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->id > b->id) - (a->id < b->id);
}

/* Each end must close its own begin, and each slice must come after the one around it. */
static void replay(struct model *model) {
    uint64_t latest_start[THREADS] = {0};
    qsort(model->events, model->event_count, sizeof *model->events, as_a_reader_sorts);
    for (size_t i = 0; i < model->event_count; i++) {
        const struct event *event = &model->events[i];
        const struct span *span = event->span;
        unsigned type = event->type;
        if (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_DURATION_COMPLETE) {
            assert_true(span->start >= latest_start[span->tid] && !span->seen);
            latest_start[span->tid] = span->start;
            model->spans[span - model->spans].seen = true;
            assert_int_equal(event->time, clip(model, span->start));
        }
        if (type == FXT_EVENT_DURATION_BEGIN) {
            model->open[span->tid][model->depth[span->tid]++] = span;
        } else if (type == FXT_EVENT_DURATION_END) {
            assert_ptr_equal(model->open[span->tid][--model->depth[span->tid]], span);
        }
        if (type == FXT_EVENT_DURATION_END || type == FXT_EVENT_ASYNC_END) {
            assert_int_equal(event->time, clip(model, span->end));
        }
        model->flow_events += type >= FXT_EVENT_FLOW_BEGIN;
    }
}

static size_t count_events(const struct model *model, const struct span *span, unsigned type) {
    size_t count = 0;
    for (size_t i = 0; i < model->event_count; i++) {
        count += model->events[i].span == span && model->events[i].type == type;
    }
    return count;
}

struct option {
    char text[48];
};

static struct option time_option(const char *name, uint64_t ns) {
    struct option option;
    snprintf(option.text, sizeof option.text, "--%s=%" PRIu64 "ns", name, ns);
    return option;
}

/* As a part, the window has one after it, and up to two before it. */
static void cut_and_lint(struct model *model, const char *category, const char *thread,
                         bool as_part) {
    uint64_t length = model->to - model->from;
    uint64_t first = model->spans[0].start;
    uint64_t before = as_part && model->from > first ? (model->from - first) / length : 0;
    before = before < 2 ? before : 2;
    struct option from = time_option("from", model->from - before * length);
    struct option to = time_option("to", model->to + (as_part ? length : 0));
    struct option every = time_option("every", length);
    struct option shortest = time_option("min-duration", model->min_duration);
    struct run run =
        RUN(.argv = STRINGS(FXTTOOL, "cut", "in.fxt", "--absolute", "-o", "out.fxt", from.text,
                            to.text, shortest.text, category, thread, as_part ? every.text : NULL));
    assert_status(run, 0);
    run_free(&run);
    char part[32];
    snprintf(part, sizeof part, "out-%03u.fxt", (unsigned)before);
    size_t size = 0;
    char *bytes = read_file(as_part ? part : "out.fxt", &size);
    lint(bytes, size, model);
    free(bytes);
}

static void check_round(struct model *model, unsigned round) {
    const size_t swaps[] = {0, 10, MOST_EVENTS};
    bool by_category = round % 5 == 1 || round % 5 == 3;
    bool by_thread = round % 5 == 2 || round % 5 == 3;
    build_slices(model);
    build_events(model);
    order_events(model, swaps[round % 3]);
    write_trace(model, round % 2 == 1);
    size_t grain = round % 4 < 2 ? STEP_NS : 1; /* on events, or between ticks */
    model->from = (1 + random_below(&model->seed, 100 * STEP_NS / grain)) * grain;
    model->to = model->from + (1 + random_below(&model->seed, 100 * STEP_NS / grain)) * grain;
    model->min_duration =
        round % 7 < 3 ? random_below(&model->seed, 40 * STEP_NS / grain) * grain : 0;
    cut_and_lint(model, by_category ? "--category=fast" : "--absolute",
                 by_thread ? "--thread=1" : "--absolute", round % 11 < 4);
    replay(model);
    for (const struct span *span = model->spans; span < model->spans + SPANS; span++) {
        bool kept = span->end >= model->from && span->start < model->to &&
                    span->end - span->start >= model->min_duration &&
                    (span->fast || !by_category) && (span->tid == 1 || !by_thread);
        uint64_t instant = span->start + STEP_NS / 2;
        assert_int_equal(span->seen, kept);
        assert_int_equal(count_events(model, span, FXT_EVENT_ASYNC_BEGIN), kept);
        assert_int_equal(count_events(model, span, FXT_EVENT_ASYNC_END), kept);
        assert_int_equal(count_events(model, span, FXT_EVENT_ASYNC_INSTANT),
                         kept && instant >= model->from && instant < model->to);
    }
}

static void an_excerpt_is_clean_and_has_the_clipped_slices(void **state) {
    (void)state;
    size_t flow_events = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct model *model = calloc(1, sizeof *model);
        require(model, "out of memory");
        model->seed = round + 1;
        check_round(model, round);
        flow_events += model->flow_events;
        free(model);
    }
    assert_true(flow_events > ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_excerpt_is_clean_and_has_the_clipped_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
