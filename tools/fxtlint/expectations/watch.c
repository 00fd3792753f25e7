#include "expectations/watch.h"

#include <stdlib.h>
#include <string.h>

#include "format/ticks.h"

static bool judge_slice(struct watch *watch, const struct fxl_mark *begin, uint64_t end_ns,
                        const struct fxt_thread *thread) {
    struct name *name = watch->names.items[begin->label];
    name->slices++;
    if (end_ns - begin->time <= name->limit->limit_ns) {
        return true;
    }
    return breaches_add(&watch->slow, &(struct breach){.offset = begin->offset,
                                                       .time_ns = begin->time,
                                                       .duration_ns = end_ns - begin->time,
                                                       .pid = thread->pid,
                                                       .tid_or_id = thread->tid,
                                                       .name = begin->label,
                                                       .type = (uint8_t)begin->type});
}

static bool on_pair(void *context, const struct fxl_mark *begin, const struct fxl_mark *partner) {
    struct watch *watch = context;
    if (partner == NULL || partner->type == FXT_EVENT_ASYNC_INSTANT ||
        watch->names.items[begin->label]->limit == NULL) {
        return true;
    }
    struct fxt_thread thread = {.tid = begin->value};
    if (begin->type == FXT_EVENT_DURATION_BEGIN) {
        const struct fxl_track *track = watch->spans.tracks.items[begin->track];
        thread = (struct fxt_thread){.pid = track->pid, .tid = track->tid};
    }
    return judge_slice(watch, begin, partner->time, &thread);
}

static uint64_t ns_of(const struct fxt_record *record, uint64_t ticks) {
    return fxl_ticks_to_ns(ticks, record->source.ticks_per_second);
}

/* A complete event needs no partner, so its place in the order of time does not matter. */
static bool time_event(struct watch *watch, const struct fxt_record *record,
                       const struct name *name, uint64_t offset) {
    unsigned type = record->as.event.type;
    bool is_async = type == FXT_EVENT_ASYNC_BEGIN || type == FXT_EVENT_ASYNC_END;
    bool is_half = (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_DURATION_END) &&
                   !record->thread.undefined;
    bool is_complete = type == FXT_EVENT_DURATION_COMPLETE && name->limit != NULL &&
                       record->as.event.end >= record->timestamp;
    if (!is_async && !is_half && !is_complete) {
        return true;
    }
    struct fxl_mark mark = {ns_of(record, record->timestamp),
                            record->as.event.id,
                            offset,
                            name->position,
                            type & 15,
                            0};
    if (is_complete) {
        return judge_slice(watch, &mark, ns_of(record, record->as.event.end), &record->thread);
    }
    return is_async ? fxl_spans_add_async(&watch->spans, &mark)
                    : fxl_spans_add(&watch->spans, &record->thread, &mark);
}

static bool forbid(struct watch *watch, const struct fxt_record *record, const struct name *name,
                   uint64_t offset) {
    return breaches_add(&watch->forbidden,
                        &(struct breach){.offset = offset,
                                         .time_ns = ns_of(record, record->timestamp),
                                         .pid = record->thread.pid,
                                         .tid_or_id = record->thread.tid,
                                         .name = name->position,
                                         .type = record->as.event.type});
}

static bool add(void *context, const struct fxt_record *record) {
    struct watch *watch = context;
    if (record->kind != FXT_KIND_EVENT || record->source.condition == FXT_UNREADABLE) {
        return true;
    }
    watch->events++;
    watch->has_offsets = record->source.size != 0;
    uint64_t offset = watch->has_offsets ? record->source.offset : watch->events;
    const struct name *name = name_of(&watch->names, &record->name);
    if (name == NULL ||
        (name->ban != NULL && watch->bans && !forbid(watch, record, name, offset)) ||
        (!watch->paired && !time_event(watch, record, name, offset))) {
        watch->out_of_memory = true;
        return false;
    }
    return watch->bans || !watch->paired || watch->names.unmet != 0;
}

static void finish_pairing(struct watch *watch) {
    if (!watch->paired && !watch->out_of_memory) {
        enum fxl_spans_outcome outcome = fxl_spans_finish(&watch->spans);
        watch->paired = outcome == SPANS_DONE;
        watch->out_of_memory = outcome == SPANS_NO_MEMORY;
    }
}

static bool wants_again(void *context) {
    struct watch *watch = context;
    finish_pairing(watch);
    if (watch->paired || watch->out_of_memory) {
        return false;
    }
    fxl_spans_rewind(&watch->spans);
    breaches_clear(&watch->slow);
    for (size_t i = 0; i < watch->names.map.count; i++) {
        watch->names.items[i]->slices = 0;
    }
    watch->events = 0;
    watch->bans = false;
    return true;
}

static void word_lack_of_memory(struct watch *watch) {
    bool for_names = watch->names.budget.exceeded;
    fxl_text_no_memory(&watch->failure, for_names ? &watch->names.budget : &watch->budget,
                       for_names ? "the event names need more than the table memory limit"
                                 : "the expectations need more than the timeline memory limit");
}

static void finish(void *context, const struct fxl_observed *observed) {
    struct watch *watch = context;
    if (observed->excuse == NULL) {
        finish_pairing(watch);
    }
    if (watch->out_of_memory || !breaches_choose(&watch->forbidden) ||
        !breaches_choose(&watch->slow)) {
        word_lack_of_memory(watch);
    } else if (!watch->paired) {
        fxl_text_add(&watch->failure, "--max-duration needs a second pass, and %s",
                     observed->excuse != NULL ? observed->excuse
                                              : "the input changed after the first");
    } else {
        watch_report(watch, observed);
    }
}

struct watch *watch_new(const struct expectations *expectations, const struct fxl_check *check) {
    const struct fxl_check_options *options = &check->options;
    struct watch *watch = calloc(1, sizeof *watch);
    if (watch == NULL) {
        return NULL;
    }
    watch->check = check;
    watch->bans = expectations->counts[FORBIDDEN_EVENT] != 0;
    watch->paired = expectations->counts[SLOW_SLICE] == 0;
    watch->observer = (struct fxl_observer){add, wants_again, finish, watch, !watch->paired};
    watch->budget.limit =
        options->timeline_memory != 0 ? options->timeline_memory : FXL_DEFAULT_TIMELINE_MEMORY;
    fxl_spans_start(&watch->spans, (struct fxl_span_sink){on_pair, NULL, watch}, &watch->budget);
    breaches_start(&watch->forbidden, options->max_per_rule, &watch->budget);
    breaches_start(&watch->slow, options->max_per_rule, &watch->budget);
    if (!names_start(&watch->names, expectations,
                     options->table_memory != 0 ? options->table_memory
                                                : FXL_DEFAULT_TABLE_MEMORY)) {
        watch_free(watch);
        return NULL;
    }
    return watch;
}

void watch_free(struct watch *watch) {
    if (watch != NULL) {
        names_free(&watch->names);
        fxl_spans_free(&watch->spans);
        breaches_clear(&watch->forbidden);
        breaches_clear(&watch->slow);
        free(watch);
    }
}
