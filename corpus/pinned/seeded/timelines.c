/* Events on few threads, with few ids and names and many equal times: nearly balanced, or not. */
#include "seeded/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/records.h"
#include "fxt/timeline/durations.h"
#include "seeded/session.h"

enum {
    MOST_EVENTS = 6000
};

struct event {
    uint8_t type;
    uint64_t time;
    uint64_t data;
    size_t thread;
    size_t name;
};

struct scene {
    struct event events[MOST_EVENTS];
    size_t count;
    uint64_t time;
    size_t threads;
    size_t ids;
    size_t first_name;
    size_t names;
    unsigned types; /* a bit for each that may begin something */
    size_t rarity;  /* of a fault */
};

static void add(struct maker *maker, struct scene *scene, struct event event) {
    if (scene->count == MOST_EVENTS || one_in(maker, scene->rarity)) {
        return;
    }
    if (one_in(maker, scene->rarity)) {
        event.name = scene->first_name + below(maker, scene->names);
    }
    if (one_in(maker, scene->rarity)) {
        event.data += 1 + below(maker, 3);
    }
    scene->events[scene->count++] = event;
}

static uint8_t draw_opening(struct maker *maker, const struct scene *scene) {
    uint8_t type = 0;
    while (!(scene->types >> type & 1)) {
        type = (uint8_t)below(maker, FXT_EVENT_FLOW_END);
    }
    return type;
}

static struct event draw_begin(struct maker *maker, struct scene *scene) {
    struct event event = {.type = draw_opening(maker, scene)};
    event.time = scene->time += below(maker, 3);
    event.data = below(maker, scene->ids);
    event.thread = below(maker, scene->threads);
    event.name = scene->first_name + below(maker, scene->names);
    return event;
}

static void add_end(struct maker *maker, struct scene *scene, struct event event) {
    scene->time += below(maker, 3);
    if (event.type == FXT_EVENT_DURATION_COMPLETE) {
        event.data = scene->time;
    } else {
        event.time = scene->time;
        event.type++;
    }
    if (event.type > FXT_EVENT_DURATION_COMPLETE) {
        if (one_in(maker, 3)) {
            add(maker, scene, event);
        }
        event.type++;
    }
    add(maker, scene, event);
}

/* A complete event comes when it ends. The first `depth` begins end only after all others. */
static void add_nested(struct maker *maker, struct scene *scene, size_t begins, size_t depth) {
    static struct event open[MOST_EVENTS];
    for (size_t count = 0; begins > 0 || count > 0;) {
        if (begins > 0 && (count <= depth || one_in(maker, 2))) {
            open[count] = draw_begin(maker, scene);
            if (open[count].type != FXT_EVENT_DURATION_COMPLETE) {
                add(maker, scene, open[count]);
            }
            count++;
            begins--;
        } else {
            /* One that is not the innermost overlaps those inside it. */
            size_t at = one_in(maker, scene->rarity) ? below(maker, count) : count - 1;
            add_end(maker, scene, open[at]);
            memmove(open + at, open + at + 1, (--count - at) * sizeof *open);
        }
    }
}

/* An end whose begin by name lies about as deep as a search by name goes. */
static void add_buried_begin(struct maker *maker, struct scene *scene) {
    struct event event = {
        .type = (uint8_t)ONE_OF(maker, FXT_EVENT_DURATION_BEGIN, FXT_EVENT_ASYNC_BEGIN), .name = 1};
    scene->events[scene->count++] = event;
    event.name = 2;
    for (size_t left = 62 + below(maker, 5); left > 0; left--) {
        event.time++;
        scene->events[scene->count++] = event;
    }
    event.type = event.type == FXT_EVENT_ASYNC_BEGIN ? FXT_EVENT_ASYNC_END : FXT_EVENT_DURATION_END;
    event.name = 1;
    scene->events[scene->count++] = event;
}

static void sort_by_time(struct scene *scene) {
    for (size_t i = 1; i < scene->count; i++) {
        struct event event = scene->events[i];
        size_t at = i;
        for (; at > 0 && scene->events[at - 1].time > event.time; at--) {
            scene->events[at] = scene->events[at - 1];
        }
        scene->events[at] = event;
    }
}

static void draw_scene(struct maker *maker, struct scene *scene) {
    bool is_large = one_in(maker, 70);
    scene->count = 0;
    scene->time = ONE_OF(maker, 0, 0, 1, 100);
    scene->threads = is_large && one_in(maker, 2) ? 4000 : 1 + below(maker, 3);
    scene->ids = is_large ? (size_t)ONE_OF(maker, 900, 100000) : 1 + below(maker, 3);
    scene->first_name = below(maker, 20);
    scene->names = is_large ? 2500 : 1 + below(maker, 4);
    scene->types = 0;
    while (!scene->types || one_in(maker, 2)) {
        scene->types |= 1U << ONE_OF(maker, FXT_EVENT_DURATION_BEGIN, FXT_EVENT_DURATION_BEGIN,
                                     FXT_EVENT_DURATION_COMPLETE, FXT_EVENT_DURATION_COMPLETE,
                                     FXT_EVENT_ASYNC_BEGIN, FXT_EVENT_FLOW_BEGIN);
    }
    scene->rarity = (size_t)(is_large ? 100 : ONE_OF(maker, 3, 6, 12, 40));
    size_t depth = one_in(maker, 30) ? 60 + below(maker, 10) : 0;
    if (one_in(maker, 30)) {
        add_buried_begin(maker, scene);
    } else if (is_large) {
        add_nested(maker, scene, 2000, (size_t)ONE_OF(maker, 0, 1200));
    } else {
        add_nested(maker, scene, depth + 1 + below(maker, 14), depth);
    }
    if (!one_in(maker, 3)) {
        sort_by_time(scene);
    }
    for (size_t left = one_in(maker, 4) ? 1 + scene->count / 8 : 0; left && scene->count; left--) {
        struct event *one = &scene->events[below(maker, scene->count)];
        struct event *other = &scene->events[below(maker, scene->count)];
        struct event moved = *one;
        *one = *other;
        *other = moved;
    }
}

/* Neighbours differ in their last byte or their length, at each edge of what a label keeps. */
static struct fxt_string name_of(size_t name, char text[100]) {
    static const size_t lengths[] = {3, 8, 9, 16, 17, 24, 25, 90};
    if (name <= DEFINED) {
        return (struct fxt_string){.text = "", .ref = (uint16_t)name};
    }
    name -= DEFINED + 1;
    size_t length = lengths[name / 2 % COUNT_OF(lengths)];
    memcpy(text, letters(), length);
    text[0] = (char)('A' + name / 16 % 26);
    text[1] = (char)('A' + name / 16 / 26);
    text[length - 1] = (char)('0' + name % 2);
    return fxl_inline_string(text, length);
}

static void put_event(struct maker *maker, const struct event *event, uint64_t scale) {
    char text[100];
    bool indexed = event->thread < DEFINED && maker->style != STYLE_INLINE;
    put_record(maker,
               (struct fxt_record){.kind = FXT_KIND_EVENT,
                                   .timestamp = event->time * scale,
                                   .thread = {7000, 7101 + event->thread,
                                              (uint8_t)(indexed ? event->thread + 1 : 0), false},
                                   .name = name_of(event->name, text),
                                   .as.event = {event->type, event->data * scale, event->data}});
}

/* What changes the meaning of later events, or explains a missing one. */
static void put_interlude(struct maker *maker, const struct scene *scene) {
    char text[100];
    struct fxt_string name = name_of(DEFINED + 1 + below(maker, 16), text);
    struct fxt_record event = draw_event(maker, (unsigned)below(maker, FXT_EVENT_FLOW_END + 1));
    event.timestamp = scene->time;
    event.as.event.end = around(maker, scene->time + 1);
    switch (below(maker, 8)) {
    case 0:
        put_record(maker, draw_kind(maker, FXT_KIND_PROVIDER_EVENT));
        break;
    case 1:
        put_record(maker, draw_kind(maker, FXT_KIND_THREAD));
        break;
    case 2:
        event.as.event.type = FXT_EVENT_DURATION_COMPLETE;
        event.category = fxl_inline_string("kernel:meta", 11);
        event.name = fxl_inline_string("drop_stats", 10);
        put_record(maker, event);
        break;
    case 3:
        event.thread.ref = (uint8_t)ONE_OF(maker, 1, 9);
        put_record(maker, event);
        break;
    case 4:
        put_record(maker, event);
        maker->bytes.length -= WORD * below(maker, words_since(maker, maker->last));
        set_size(maker, maker->last, words_since(maker, maker->last));
        break;
    default:
        put_record(maker,
                   fxl_string_record((uint16_t)(1 + below(maker, DEFINED)), text, name.length));
        break;
    }
}

static void put_scene(struct maker *maker, const struct scene *scene) {
    const uint64_t second = FXT_DEFAULT_TICKS_PER_SECOND;
    uint32_t providers = 1 + (uint32_t)ONE_OF(maker, 0, 0, 0, 1, 2);
    uint64_t scales[3] = {0};
    uint64_t base = ONE_OF(maker, second, second / 1000);
    put_word(maker, FXT_MAGIC);
    for (uint32_t i = 0; i < providers; i++) {
        scales[i] = ONE_OF(maker, 1, 1, 3);
        put_provider(maker, 1 + i, base * scales[i]);
    }
    uint32_t current = providers - 1;
    bool has_interludes = one_in(maker, 3);
    for (size_t i = 0; i < scene->count; i++) {
        if (providers > 1 && one_in(maker, 3)) {
            current = (uint32_t)below(maker, providers);
            put_record(maker, (struct fxt_record){.kind = FXT_KIND_PROVIDER_SECTION,
                                                  .as.provider.id = 1 + current});
        }
        if (has_interludes && one_in(maker, scene->count)) {
            put_interlude(maker, scene);
        }
        put_event(maker, &scene->events[i], scales[current]);
    }
    /* A last time that only recovery sees. */
    if (one_in(maker, 3)) {
        struct event instant = {FXT_EVENT_INSTANT, .time = scene->time + below(maker, 3)};
        put_event(maker, &instant, scales[current]);
    }
}

struct slices {
    uint64_t sum;
    size_t calls_left; /* before one fails */
};

static bool sum_duration(void *context, const struct fxl_slice *slice, uint64_t self_time) {
    struct slices *slices = context;
    const uint64_t values[] = {slice->start, slice->end, slice->origin.offset, slice->origin.label,
                               self_time};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        slices->sum = add_to_sum(slices->sum, values[i]);
    }
    return slices->calls_left-- != 0;
}

static bool sum_operation(void *context, const struct fxl_slice *operation) {
    return sum_duration(context, operation, UINT64_MAX);
}

static enum fxl_spans_outcome add_events(struct fxl_durations *durations,
                                         const struct scene *scene) {
    for (size_t i = 0; i < scene->count; i++) {
        const struct event *event = &scene->events[i];
        struct fxl_mark mark = {
            event->time, event->data, i, (fxl_label)event->name, event->type & 15U, 0};
        const struct fxt_thread thread = {.pid = event->thread % 2, .tid = event->thread / 2};
        bool added = event->type >= FXT_EVENT_FLOW_BEGIN ||
                     (event->type >= FXT_EVENT_ASYNC_BEGIN
                          ? fxl_spans_add_async(&durations->spans, &mark)
                          : fxl_spans_add(&durations->spans, &thread, &mark));
        if (!added) {
            return SPANS_NO_MEMORY;
        }
    }
    return fxl_durations_finish(durations);
}

static void print_durations(const struct scene *scene, size_t calls_left) {
    struct fxl_budget budget = {.limit = UINT64_MAX};
    struct fxl_durations durations;
    struct slices slices = {0, calls_left};
    fxl_durations_start(&durations, sum_duration, &slices, &budget);
    durations.on_operation = sum_operation;
    enum fxl_spans_outcome outcome = SPANS_AGAIN;
    for (int pass = 0; pass < 2 && outcome == SPANS_AGAIN; pass++) {
        outcome = add_events(&durations, scene);
        printf("durations: outcome %d, sum %" PRIx64 ", %" PRIu64 " unfinished\n", outcome,
               slices.sum, durations.unfinished);
    }
    fxl_durations_free(&durations);
    REQUIRE(budget.used == 0, "all memory is given back");
}

void print_timeline(struct maker *maker) {
    static struct scene scene;
    draw_scene(maker, &scene);
    put_scene(maker, &scene);
    struct session session = one_in(maker, 10) ? draw_session(maker) : draw_plain_session(maker);
    session.timeline = true;
    session.notes = false;
    session.windowed = one_in(maker, 3);
    print_check(bytes_of(&maker->bytes), &session);
    if (one_in(maker, 2)) {
        print_recovery(bytes_of(&maker->bytes), &session);
    }
    print_durations(&scene, SIZE_MAX);
    if (scene.count < 100) {
        print_durations(&scene, below(maker, scene.count / 2 + 1));
    }
}
