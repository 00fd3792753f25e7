/* The last pass: clips the records that are kept, and writes them. */
#include <inttypes.h>

#include "common/plural.h"
#include "fxttool/cut/edge.h"
#include "fxttool/rewrite.h"

struct excerpt {
    struct cut *cut;
    struct rewriter rewriter;
    struct edge opening;
    struct edge closing;
    uint64_t timeless;
};

static uint64_t clip(const struct cut *cut, const struct fxt_record *record, uint64_t ticks) {
    uint64_t time = cut_time(cut, record, ticks);
    time = time > cut->window.from ? time : cut->window.from;
    return cut_is_past(cut, time) ? cut->window.to : time;
}

static bool hold(struct excerpt *excerpt, struct edge *edge, const struct fxt_record *record,
                 struct moment moment, bool made) {
    return edge_hold(edge, &excerpt->cut->budget, record, moment, made) ||
           cut_no_memory(excerpt->cut);
}

static bool make_end(struct excerpt *excerpt, const struct fxt_record *begin,
                     struct moment moment) {
    struct fxt_record end = *begin;
    end.as.event.type = is_async(begin) ? FXT_EVENT_ASYNC_END : FXT_EVENT_DURATION_END;
    end.timestamp = excerpt->cut->window.to;
    end.argument_count = 0;
    end.extra.length = 0;
    return hold(excerpt, &excerpt->closing, &end, moment, true);
}

static bool keep_timed(struct excerpt *excerpt, const struct fxt_record *record, enum fate fate) {
    const struct cut *cut = excerpt->cut;
    struct moment moment = cut_moment(cut, record);
    struct fxt_record clipped = *record;
    clipped.timestamp = clip(cut, record, record->timestamp);
    if (is_event_between(record, FXT_EVENT_DURATION_COMPLETE, FXT_EVENT_DURATION_COMPLETE)) {
        clipped.as.event.end = clip(cut, record, record->as.event.end);
    } else if (is_flow(record) && fate != FATE_KEEP) {
        clipped.as.event.type = fate == FATE_OPENS ? FXT_EVENT_FLOW_BEGIN : FXT_EVENT_FLOW_END;
    } else if (fate == FATE_CLOSES && !make_end(excerpt, record, moment)) {
        return false;
    }
    bool order_matters = record->kind == FXT_KIND_EVENT || is_switch(record);
    if (order_matters && cut_is_past(cut, moment.time)) {
        return hold(excerpt, &excerpt->closing, &clipped, moment, false);
    }
    if (order_matters && moment.time <= cut->window.from) {
        return hold(excerpt, &excerpt->opening, &clipped, moment, false);
    }
    return rewriter_put(&excerpt->rewriter, &clipped);
}

static bool release(struct excerpt *excerpt, struct edge *edge, bool write) {
    return edge_release(edge, &excerpt->cut->budget, write ? rewriter_put : NULL,
                        &excerpt->rewriter) &&
           write;
}

static FXL_NEVER_INLINE bool consider(struct excerpt *excerpt, const struct fxt_record *record) {
    const struct cut *cut = excerpt->cut;
    /* This is written as early as possible, so that a sorted trace gives a sorted excerpt. */
    if (cut->scan.position == cut->last_opening + 1 && !release(excerpt, &excerpt->opening, true)) {
        return false;
    }
    if (!cut_can_use(cut, record)) {
        return true;
    }
    if (is_in_every_excerpt(record)) {
        return record_has_time(record) ? keep_timed(excerpt, record, FATE_KEEP)
                                       : rewriter_put(&excerpt->rewriter, record);
    }
    excerpt->timeless += is_in_no_excerpt(record);
    enum fate fate = cut_fate(cut, cut->scan.position);
    excerpt->cut->keeps_any |= fate != FATE_DROP;
    return fate == FATE_DROP || keep_timed(excerpt, record, fate);
}

/* Most records are events that are left out, which should cost next to nothing. */
static bool take_record(void *context, const struct fxt_record *record) {
    struct excerpt *excerpt = context;
    const struct cut *cut = excerpt->cut;
    return (record->kind == FXT_KIND_EVENT && cut_fate(cut, cut->scan.position) == FATE_DROP &&
            cut->scan.position != cut->last_opening + 1) ||
           consider(excerpt, record);
}

static bool take_rest(void *context, const uint8_t *bytes, size_t length) {
    return rewriter_put_rest(&((struct excerpt *)context)->rewriter, bytes, length);
}

bool cut_write(struct cut *cut) {
    struct excerpt excerpt = {.cut = cut};
    bool ok = rewriter_start(&excerpt.rewriter, cut->scan.job, cut->rate, cut->big_endian) &&
              scan_pass(&cut->scan, take_record, take_rest, &excerpt);
    ok = release(&excerpt, &excerpt.opening, ok);
    ok = release(&excerpt, &excerpt.closing, ok);
    ok = rewriter_end(&excerpt.rewriter, ok);
    if (ok && cut->request.every_ns == 0) {
        cut_tell_omissions(cut, excerpt.timeless);
    }
    return ok;
}

void cut_tell_omissions(struct cut *cut, uint64_t timeless) {
    if (!cut->keeps_any && cut->span.known) {
        job_complain(cut->scan.job, "nothing is selected: the excerpt has no events");
    }
    if (cut->request.every_ns > 0 && cut->lone_flow_events > 0) {
        job_complain(cut->scan.job,
                     "left out %" PRIu64 " flow event%s without a partner in the part",
                     cut->lone_flow_events, plural(cut->lone_flow_events));
    }
    if (timeless > 0) {
        job_complain(cut->scan.job, "left out %" PRIu64 " blob or unknown record%s without a time",
                     timeless, plural(timeless));
    }
}
