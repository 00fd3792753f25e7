#include "generator.h"

#include <inttypes.h>

#include "specimens.h"

enum {
    PROVIDERS = 3,
    MAX_DEPTH = 6
};

struct span {
    struct fxt_record opening;
    uint64_t offset;
    uint64_t flow; /* the id of a flow that runs inside it, or 0 */
};

struct generator {
    struct trace *trace;
    uint64_t seed;
    uint64_t time;
    enum time_order order;
    struct span open[MAX_DEPTH];
    size_t depth;
};

static size_t pick(struct generator *g, size_t bound) {
    return random_below(&g->seed, bound);
}

static uint64_t tick(struct generator *g) {
    g->time += 1 + pick(g, 900);
    return g->time;
}

static const char *pick_text(struct generator *g) {
    static const char *const texts[] = {"a",
                                        "seven..",
                                        "eight...",
                                        "nine.....",
                                        "sixteen bytes...",
                                        "\xe2\x82\xac and \xf0\x9f\x98\x80",
                                        "a longer name, as a function with its parameters has"};
    return texts[pick(g, COUNT_OF(texts))];
}

/* In two statements, since compilers evaluate arguments in different orders. */
static void pick_specimen(struct generator *g, struct specimen *specimen) {
    const char *text = pick_text(g);
    make_specimen_from(specimen, pick(g, SPECIMEN_COUNT), text);
}

/* Mixes the inline, indexed and empty forms within one record. */
static void vary_strings(struct generator *g, struct specimen *specimen) {
    struct fxt_string *strings[MAX_SPECIMEN_STRINGS];
    size_t count = specimen_strings(specimen, strings);
    for (size_t i = 0; i < count; i++) {
        if (strings[i]->ref != 0) {
            *strings[i] = pick(g, 3) ? indexed_string((uint16_t)pick(g, STRING_COUNT + 1))
                                     : inline_string(pick_text(g));
        }
    }
}

static void add_arguments(struct generator *g, struct specimen *specimen) {
    size_t wanted = pick(g, 16) ? pick(g, 3) : pick(g, 16);
    specimen->record.arguments = specimen->arguments;
    while (specimen->record.argument_count < wanted) {
        struct specimen donor;
        pick_specimen(g, &donor);
        if (donor.record.argument_count > 0) {
            specimen->arguments[specimen->record.argument_count++] = donor.arguments[0];
        }
    }
}

static uint64_t put_varied_event(struct generator *g, struct fxt_record event) {
    struct specimen specimen = {.record = event};
    if (pick(g, 4) == 0) {
        specimen.record.thread.ref = 0;
    }
    add_arguments(g, &specimen);
    vary_strings(g, &specimen);
    return put_record(g->trace, &specimen.record);
}

static void put_lone_record(struct generator *g) {
    struct specimen specimen;
    struct fxt_record *record = &specimen.record;
    pick_specimen(g, &specimen);
    vary_strings(g, &specimen);
    if (record->timestamp != 0) {
        record->timestamp = tick(g);
    }
    if (record->kind == FXT_KIND_PROVIDER_INFO || record->kind == FXT_KIND_PROVIDER_EVENT) {
        put_section(g->trace, (uint32_t)(1 + pick(g, PROVIDERS)));
    } else if (record->kind != FXT_KIND_EVENT || record->as.event.type == FXT_EVENT_COUNTER) {
        put_record(g->trace, record);
    } else if (pick(g, 4) == 0) {
        uint16_t index = (uint16_t)(1 + pick(g, STRING_COUNT));
        put_string(g->trace, index, pick_text(g));
    } else {
        uint64_t instant = put_varied_event(g, event_record(FXT_EVENT_INSTANT, 1, g->time, 0));
        if (pick(g, 2)) {
            put_extra_word(g->trace, instant, pick(g, 3));
        }
    }
}

static void put_in_span(struct generator *g, const struct span *span, uint8_t type, uint64_t id) {
    put_varied_event(g, event_record(type, span->opening.thread.ref, tick(g), id));
}

static void open_span(struct generator *g) {
    static const uint8_t types[] = {FXT_EVENT_DURATION_BEGIN, FXT_EVENT_DURATION_COMPLETE,
                                    FXT_EVENT_ASYNC_BEGIN};
    uint8_t type = types[pick(g, COUNT_OF(types))];
    uint8_t thread = (uint8_t)(1 + pick(g, THREAD_COUNT));
    uint64_t id = 1 + pick(g, 4);
    struct span *span = &g->open[g->depth++];
    *span = (struct span){.opening = event_record(type, thread, tick(g), id)};
    if (type != FXT_EVENT_DURATION_COMPLETE || g->order == IN_TIME_ORDER) {
        span->offset = put_varied_event(g, span->opening);
    }
    if (type == FXT_EVENT_ASYNC_BEGIN) {
        put_in_span(g, span, FXT_EVENT_ASYNC_INSTANT, id);
    } else if (pick(g, 3) == 0) {
        span->flow = id;
        put_in_span(g, span, FXT_EVENT_FLOW_BEGIN, id);
        put_in_span(g, span, FXT_EVENT_FLOW_STEP, id);
    }
}

static void close_span(struct generator *g) {
    struct span *span = &g->open[--g->depth];
    uint8_t type = span->opening.as.event.type;
    if (span->flow) {
        put_in_span(g, span, FXT_EVENT_FLOW_END, span->flow);
    }
    if (type == FXT_EVENT_DURATION_BEGIN) {
        put_in_span(g, span, FXT_EVENT_DURATION_END, 0);
    } else if (type == FXT_EVENT_ASYNC_BEGIN) {
        put_in_span(g, span, FXT_EVENT_ASYNC_END, span->opening.as.event.id);
    } else if (g->order == IN_TIME_ORDER) {
        word_at(g->trace, record_after(g->trace, span->offset) - 8)->value = tick(g);
    } else {
        span->opening.as.event.end = tick(g);
        put_varied_event(g, span->opening);
    }
}

void generate_trace(struct trace *trace, uint64_t seed, size_t words, enum time_order order) {
    struct generator g = {.trace = trace, .seed = seed, .time = 3000000, .order = order};
    label_trace(trace, "seed %" PRIu64, seed);
    restart_trace(trace);
    for (uint32_t id = 2; id <= PROVIDERS; id++) {
        put_whole_provider(trace, id, GIGAHERTZ);
    }
    while (trace->count < words || g.depth > 0) {
        size_t choice = pick(&g, 4);
        if (g.depth > 0 && (choice == 0 || trace->count >= words)) {
            close_span(&g);
        } else if (choice == 1 && g.depth < MAX_DEPTH) {
            open_span(&g);
        } else {
            put_lone_record(&g);
        }
    }
}
