/* Follows the flows that Perfetto holds open.
 *
 * Before release 57 an id has one flow. From then on each process may have one, and an event goes
 * to that of its own process. Failing that, it goes to the id's public flow: the first that was
 * begun since the id last had an end, unless another process has begun one since. */
#include "targets/replay.h"

/* In place of a process, for the count of an id's private flows. */
#define ALL_PROCESSES UINT64_MAX

/* In the `depth` of a public flow. */
enum {
    UNCONTESTED,
    CONTESTED
};

static uint64_t process_of(const struct fxl_replay *replay, size_t track) {
    return replay->lanes.items[track]->pid & UINT32_MAX;
}

static inline struct fxl_private_flow *find_private(const struct fxl_replay *replay, uint64_t id,
                                                    uint64_t process) {
    return replay->private_flows.count ? fxl_map_find(&replay->private_flows, id, process) : NULL;
}

static void add_private(struct fxl_replay *replay, uint64_t id, uint64_t process,
                        struct fxl_origin begin) {
    struct fxl_private_flow *all = fxl_map_at(&replay->private_flows, id, ALL_PROCESSES);
    struct fxl_private_flow *flow = all ? fxl_map_at(&replay->private_flows, id, process) : NULL;
    if (!flow) {
        fxl_replay_fail(replay);
        return;
    }
    flow->begin = begin;
    *all = (struct fxl_private_flow){begin, all->count + 1};
}

static void remove_private(struct fxl_replay *replay, uint64_t id, struct fxl_private_flow *flow) {
    struct fxl_private_flow *all = find_private(replay, id, ALL_PROCESSES);
    if (--all->count == 0) {
        fxl_map_remove(&replay->private_flows, all);
    }
    fxl_map_remove(&replay->private_flows, flow);
}

void fxl_replay_flow_begin(struct fxl_replay *replay, const struct fxl_mark *begin) {
    uint64_t process = process_of(replay, begin->track);
    const struct fxl_private_flow *own = find_private(replay, begin->value, process);
    uint32_t position = *fxl_find_id(&replay->flows, begin->value);
    if (own) {
        fxl_hold_mishap(replay, MISHAP_FLOW_ID, begin, own->begin);
        return;
    }
    struct fxl_open_id *open =
        position ? &replay->flows.items[position] : fxl_open_mark(&replay->flows, begin);
    if (!open) {
        fxl_replay_fail(replay);
    } else if (!position) {
        open->depth = UNCONTESTED;
    } else if (process_of(replay, open->track) == process) {
        fxl_hold_mishap(replay, MISHAP_FLOW_ID, begin, fxl_origin_of_id(open));
    } else if (replay->release < FXL_PERFETTO_FLOWS_BY_PROCESS) {
        fxl_hold_mishap(replay, MISHAP_SHARED_FLOW_ID, begin, fxl_origin_of_id(open));
    } else {
        open->depth = CONTESTED;
        add_private(replay, begin->value, process, fxl_origin_of(begin));
    }
}

/* For an id with private flows. Returns whether the event goes to the public one. */
static FXL_NEVER_INLINE bool resolve(struct fxl_replay *replay, uint32_t *link,
                                     const struct fxl_mark *mark,
                                     const struct fxl_private_flow *all) {
    uint64_t process = process_of(replay, mark->track);
    const struct fxl_open_id *open = *link ? &replay->flows.items[*link] : NULL;
    struct fxl_private_flow *own = find_private(replay, mark->value, process);
    if (!own) {
        if (open && (open->depth == UNCONTESTED || process_of(replay, open->track) == process)) {
            return true;
        }
        fxl_hold_mishap(replay, MISHAP_AMBIGUOUS_FLOW, mark, all->begin);
    } else if (mark->type == FXT_EVENT_FLOW_END) {
        remove_private(replay, mark->value, own);
        if (open) {
            add_private(replay, mark->value, process_of(replay, open->track),
                        fxl_origin_of_id(open));
            fxl_close_id(&replay->flows, link);
        }
    }
    return false;
}

void fxl_replay_flow_step_or_end(struct fxl_replay *replay, const struct fxl_mark *mark) {
    uint32_t *link = fxl_find_id(&replay->flows, mark->value);
    const struct fxl_private_flow *all = find_private(replay, mark->value, ALL_PROCESSES);
    bool is_public = all ? resolve(replay, link, mark, all) : *link != 0;
    if (is_public && mark->type == FXT_EVENT_FLOW_END) {
        fxl_close_id(&replay->flows, link);
    }
}
