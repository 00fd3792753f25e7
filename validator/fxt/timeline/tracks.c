/* The table of threads. While judging, it holds only those with something open.
 *
 * It has its own buckets: with fxl_map, checking the `inline` workload takes 6% more instructions.
 */
#include "fxt/timeline/parts.h"

#include <string.h>

enum {
    FIRST_SHIFT = 54,     /* 1024 buckets */
    LAST_SHIFT = 64 - 28, /* a mark has 28 bits for a track's position */
};

static size_t bucket_count(const struct fxl_timeline *timeline) {
    return timeline->buckets ? (size_t)1 << (64 - timeline->shift) : 0;
}

static struct fxl_track **bucket_of(const struct fxl_timeline *timeline, uint64_t pid,
                                    uint64_t tid) {
    uint64_t mixed = pid * timeline->multiplier;
    return &timeline
                ->buckets[((mixed ^ mixed >> 32) + tid) * timeline->multiplier >> timeline->shift];
}

static inline struct fxl_track *find(const struct fxl_timeline *timeline, uint64_t pid,
                                     uint64_t tid) {
    struct fxl_track *track = timeline->buckets ? *bucket_of(timeline, pid, tid) : NULL;
    while (track && (track->tid != tid || track->pid != pid)) {
        track = track->next_in_bucket;
    }
    return track;
}

struct fxl_track *fxl_find_track(const struct fxl_timeline *timeline, uint64_t pid, uint64_t tid) {
    return find(timeline, pid, tid);
}

static void free_track(struct fxl_timeline *timeline, struct fxl_track *track) {
    fxl_release(&timeline->budget, track->spans, track->span_capacity * sizeof *track->spans);
    fxl_release(&timeline->budget, track->slices, track->slice_capacity * sizeof *track->slices);
    fxl_release(&timeline->budget, track, sizeof *track);
}

static void free_buckets(struct fxl_timeline *timeline) {
    fxl_release(&timeline->budget, timeline->buckets,
                bucket_count(timeline) * sizeof(struct fxl_track *));
    timeline->buckets = NULL;
}

void fxl_tracks_free(struct fxl_timeline *timeline) {
    for (size_t i = 0; i < timeline->track_count; i++) {
        free_track(timeline, timeline->tracks[i]);
    }
    fxl_release(&timeline->budget, timeline->tracks,
                timeline->track_capacity * sizeof(struct fxl_track *));
    free_buckets(timeline);
    timeline->tracks = NULL;
    timeline->track_count = 0;
    timeline->track_capacity = 0;
    memset(timeline->by_index, 0, sizeof timeline->by_index);
}

static void link_track(struct fxl_timeline *timeline, struct fxl_track *track) {
    struct fxl_track **bucket = bucket_of(timeline, track->pid, track->tid);
    track->next_in_bucket = *bucket;
    *bucket = track;
}

static void drop_idle_tracks(struct fxl_timeline *timeline) {
    size_t kept = 0;
    for (size_t i = 0; i < timeline->track_count; i++) {
        struct fxl_track *track = timeline->tracks[i];
        if (track->depth || track->waiting_flows ||
            (track->has_reach && track->reach >= timeline->now)) {
            track->position = (uint32_t)kept;
            timeline->tracks[kept++] = track;
        } else {
            free_track(timeline, track);
        }
    }
    timeline->track_count = kept;
    memset(timeline->by_index, 0, sizeof timeline->by_index);
}

/* Leaves at least half the buckets spare, so that its cost is spread over as many new threads. */
static bool make_room(struct fxl_timeline *timeline) {
    if (timeline->mode == TIMELINE_JUDGING) {
        drop_idle_tracks(timeline);
    }
    unsigned shift = FIRST_SHIFT;
    while (((uint64_t)1 << (64 - shift)) < 2 * (uint64_t)timeline->track_count) {
        shift--;
    }
    free_buckets(timeline);
    timeline->shift = shift;
    if (shift >= LAST_SHIFT) {
        timeline->buckets =
            fxl_allocate(&timeline->budget, sizeof(struct fxl_track *) << (64 - shift));
    }
    for (size_t i = 0; timeline->buckets && i < timeline->track_count; i++) {
        link_track(timeline, timeline->tracks[i]);
    }
    return timeline->buckets != NULL;
}

static struct fxl_track *add_track(struct fxl_timeline *timeline, uint64_t pid, uint64_t tid) {
    if (timeline->track_count == bucket_count(timeline) && !make_room(timeline)) {
        return NULL;
    }
    struct fxl_track **tracks =
        fxl_grow(&timeline->budget, timeline->tracks, &timeline->track_capacity,
                 timeline->track_count + 1, sizeof(struct fxl_track *));
    if (!tracks) {
        return NULL;
    }
    timeline->tracks = tracks;
    struct fxl_track *track = fxl_allocate(&timeline->budget, sizeof *track);
    if (track) {
        track->pid = pid;
        track->tid = tid;
        track->position = (uint32_t)timeline->track_count;
        tracks[timeline->track_count++] = track;
        link_track(timeline, track);
    }
    return track;
}

static FXL_COLD struct fxl_track *add_track_or_fail(struct fxl_timeline *timeline, uint64_t pid,
                                                    uint64_t tid) {
    struct fxl_track *track = add_track(timeline, pid, tid);
    if (!track) {
        fxl_timeline_fail(timeline);
    }
    return track ? track : &timeline->idle;
}

struct fxl_track *fxl_timeline_track(struct fxl_timeline *timeline, uint64_t pid, uint64_t tid) {
    if (timeline->mode != TIMELINE_JUDGING && timeline->mode != TIMELINE_COLLECTING) {
        return &timeline->idle;
    }
    struct fxl_track *track = find(timeline, pid, tid);
    return track ? track : add_track_or_fail(timeline, pid, tid);
}
