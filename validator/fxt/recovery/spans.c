/* Ends the durations, async operations and flows that are open when the input ends. */
#include "fxt/recovery/state.h"

#include <inttypes.h>
#include <string.h>

#include "format/records.h"
#include "format/ticks.h"
#include "fxt/explain/describe.h"

static const char marker[] = "[closed by recovery]";

void fxl_note_time(struct fxtlint_recovery *recovery) {
    const struct fxl_provider *provider = recovery->checker->tables.current;
    struct fxl_recovery_pass *pass = &recovery->pass;
    uint64_t ticks = recovery->checker->decoded.record.timestamp;
    uint64_t rate = provider->ticks_per_second;
    bool later =
        rate == pass->latest_rate || pass->latest_rate == 0
            ? ticks > pass->latest_ticks
            : fxl_ticks_to_ns(ticks, rate) > fxl_ticks_to_ns(pass->latest_ticks, pass->latest_rate);
    if (later && ticks <= provider->last_safe_tick) {
        pass->latest_ticks = ticks;
        pass->latest_rate = rate;
    }
}

static uint64_t later_of(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* The last moment of the trace, in the timeline's unit. */
static uint64_t closing_time(const struct fxtlint_recovery *recovery) {
    const struct fxl_timeline *timeline = &recovery->checker->timeline;
    const struct fxl_recovery_pass *pass = &recovery->pass;
    uint64_t time = timeline->order.now;
    if (pass->latest_rate == timeline->rate) {
        time = later_of(time, pass->latest_ticks);
    } else if (pass->latest_rate && timeline->rate == FXT_DEFAULT_TICKS_PER_SECOND) {
        time = later_of(time, fxl_ticks_to_ns(pass->latest_ticks, pass->latest_rate));
    }
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        time = later_of(time, timeline->tracks.items[i]->reach);
    }
    return time;
}

/* The ends go to a provider of their own if the current one counts time differently. */
static void use_timeline_rate(struct fxtlint_recovery *recovery) {
    struct fxl_tables *tables = &recovery->checker->tables;
    uint64_t rate = recovery->checker->timeline.rate;
    if (tables->current->ticks_per_second == rate) {
        return;
    }
    uint32_t id = 1;
    while (fxl_find_provider(tables, id)) {
        id++;
    }
    struct fxl_provider *provider = fxl_ensure_provider(tables, id);
    if (!provider) {
        fxl_fail_on_tables(recovery->parser);
        return;
    }
    fxl_set_rate(provider, rate);
    tables->current = provider;
    fxl_put_record(recovery, fxl_provider_record(id, marker));
    fxl_put_record(recovery, (struct fxt_record){.kind = FXT_KIND_INITIALIZATION,
                                                 .as.initialization = {rate}});
}

/* The event has its begin's thread and names, and the marker as an argument. */
static void put_event(struct fxtlint_recovery *recovery, const struct fxl_opener *opener,
                      unsigned type, uint64_t time, uint64_t data) {
    const struct fxt_argument argument = {.type = FXT_ARG_BOOL,
                                          .name = fxl_inline_string(marker, strlen(marker)),
                                          .as.bool_value = true};
    const struct fxt_record event = {
        .kind = FXT_KIND_EVENT,
        .timestamp = time,
        .thread = {.pid = opener->pid, .tid = opener->tid},
        .category = fxl_inline_string(opener->text, opener->category_length),
        .name = fxl_inline_string(opener->text + opener->category_length, opener->name_length),
        .arguments = &argument,
        .argument_count = 1,
        .as.event = {.type = (uint8_t)type, .end = data, .id = data}};
    use_timeline_rate(recovery);
    fxl_put_record(recovery, event);
}

static void close_one(struct fxtlint_recovery *recovery, unsigned type, struct fxl_origin begin,
                      uint64_t time, uint64_t id) {
    const struct fxl_opener *opener = recovery->openers.all[begin.label];
    if (type == FXT_EVENT_FLOW_END) {
        /* A flow ends on a slice, so it gets one of no length. */
        put_event(recovery, opener, FXT_EVENT_DURATION_COMPLETE, time, time);
    }
    put_event(recovery, opener, type, time, id);
    fxl_text_add(&recovery->message, "added the %s of ", fxl_event_type_name(type));
    fxl_text_quote(&recovery->message, opener->text + opener->category_length, opener->name_length);
    fxl_text_add(&recovery->message, ", which begins at byte %" PRIu64,
                 fxl_locate(&recovery->checker->reporter.draft, begin.offset));
    enum fxl_rule cause = type == FXT_EVENT_DURATION_END ? RULE_UNMATCHED_BEGIN
                          : type == FXT_EVENT_ASYNC_END  ? RULE_UNMATCHED_ASYNC
                                                         : RULE_UNMATCHED_FLOW;
    fxl_report_change(recovery, FXTLINT_ADDED, cause, fxl_parser_received(recovery->parser), 0);
}

static void close_track(struct fxtlint_recovery *recovery, const struct fxl_track *track,
                        uint64_t last) {
    uint64_t time = 0;
    for (size_t depth = track->depth; depth-- > 0;) {
        const struct fxl_span *span = &track->spans[depth];
        /* Inside a complete event it ends when that does, unless a child goes on for longer. */
        time = span->enclosed && span->outer_end >= time ? span->outer_end : last;
        close_one(recovery, FXT_EVENT_DURATION_END, (struct fxl_origin){span->offset, span->label},
                  time, 0);
    }
}

static void close_ids(struct fxtlint_recovery *recovery, const struct fxl_id_set *set,
                      unsigned type, uint64_t time) {
    for (size_t i = set->item_count; i-- > 1;) {
        const struct fxl_open_id *item = &set->items[i];
        if (item->offset != FXL_FREE_ITEM) {
            close_one(recovery, type, (struct fxl_origin){item->offset, item->label}, time,
                      item->id);
        }
    }
}

void fxl_close_spans(struct fxtlint_recovery *recovery) {
    const struct fxl_timeline *timeline = &recovery->checker->timeline;
    if (timeline->order.mode != ORDER_STREAMING) {
        fxl_fail_on_timeline(recovery->parser);
        return;
    }
    uint64_t last = closing_time(recovery);
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        close_track(recovery, timeline->tracks.items[i], last);
    }
    close_ids(recovery, &timeline->async, FXT_EVENT_ASYNC_END, last);
    close_ids(recovery, &timeline->flows, FXT_EVENT_FLOW_END, last);
}
