#include "fxt/timeline/tracks.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SHIFT = 54,     /* 1024 buckets */
    LAST_SHIFT = 64 - 28, /* a mark has 28 bits for a track's position */
};

static size_t bucket_count(const struct fxl_tracks *tracks) {
    return tracks->buckets ? (size_t)1 << (64 - tracks->shift) : 0;
}

static void free_track(struct fxl_tracks *tracks, struct fxl_track *track) {
    fxl_release(tracks->budget, track->spans, track->span_capacity * sizeof *track->spans);
    fxl_release(tracks->budget, track->slices, track->slice_capacity * sizeof *track->slices);
    fxl_release(tracks->budget, track, tracks->track_size);
}

static void free_buckets(struct fxl_tracks *tracks) {
    fxl_release(tracks->budget, tracks->buckets, bucket_count(tracks) * sizeof(struct fxl_track *));
    tracks->buckets = NULL;
}

void fxl_tracks_free(struct fxl_tracks *tracks) {
    for (size_t i = 0; i < tracks->count; i++) {
        free_track(tracks, tracks->items[i]);
    }
    fxl_release(tracks->budget, tracks->items, tracks->capacity * sizeof(struct fxl_track *));
    free_buckets(tracks);
    *tracks = (struct fxl_tracks){.budget = tracks->budget, .track_size = tracks->track_size};
}

static void link_track(struct fxl_tracks *tracks, struct fxl_track *track) {
    struct fxl_track **bucket = fxl_track_bucket(tracks, track->pid, track->tid);
    track->next_in_bucket = *bucket;
    *bucket = track;
}

/* Leaves at least half the buckets spare, so that its cost is spread over as many new threads. */
static bool rebuild_buckets(struct fxl_tracks *tracks) {
    unsigned shift = FIRST_SHIFT;
    while (((uint64_t)1 << (64 - shift)) < 2 * (uint64_t)tracks->count) {
        shift--;
    }
    free_buckets(tracks);
    tracks->shift = shift;
    tracks->multiplier = fxl_hash_multiplier(tracks);
    if (shift >= LAST_SHIFT) {
        tracks->buckets = fxl_allocate(tracks->budget, sizeof(struct fxl_track *) << (64 - shift));
    }
    for (size_t i = 0; tracks->buckets && i < tracks->count; i++) {
        link_track(tracks, tracks->items[i]);
    }
    return tracks->buckets != NULL;
}

bool fxl_drop_idle_tracks(struct fxl_tracks *tracks, uint64_t now) {
    if (tracks->count < bucket_count(tracks)) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < tracks->count; i++) {
        struct fxl_track *track = tracks->items[i];
        if (track->depth || track->waiting_flows || (track->has_reach && track->reach >= now)) {
            track->position = (uint32_t)kept;
            tracks->items[kept++] = track;
        } else {
            free_track(tracks, track);
        }
    }
    tracks->count = kept;
    /* If this fails, the next fxl_add_track tries again. */
    (void)rebuild_buckets(tracks);
    return true;
}

struct fxl_track *fxl_add_track(struct fxl_tracks *tracks, uint64_t pid, uint64_t tid) {
    if (tracks->count >= bucket_count(tracks) && !rebuild_buckets(tracks)) {
        return NULL;
    }
    struct fxl_track **items = fxl_grow(tracks->budget, tracks->items, &tracks->capacity,
                                        tracks->count + 1, sizeof(struct fxl_track *));
    if (!items) {
        return NULL;
    }
    tracks->items = items;
    struct fxl_track *track = fxl_allocate(tracks->budget, tracks->track_size);
    if (track) {
        track->pid = pid;
        track->tid = tid;
        track->position = (uint32_t)tracks->count;
        items[tracks->count++] = track;
        link_track(tracks, track);
    }
    return track;
}

bool fxl_grow_spans(struct fxl_track *track, struct fxl_budget *budget) {
    struct fxl_span *spans =
        fxl_grow(budget, track->spans, &track->span_capacity, track->depth + 1, sizeof *spans);
    if (spans) {
        memset(spans + track->depth, 0, (track->span_capacity - track->depth) * sizeof *spans);
        track->spans = spans;
    }
    return spans != NULL;
}

bool fxl_grow_slices(struct fxl_track *track, struct fxl_budget *budget) {
    struct fxl_slice *slices = fxl_grow(budget, track->slices, &track->slice_capacity,
                                        track->slice_count + 1, sizeof *slices);
    track->slices = slices ? slices : track->slices;
    return slices != NULL;
}

static int outermost_first(const void *left, const void *right) {
    const struct fxl_slice *a = left;
    const struct fxl_slice *b = right;
    if (a->end != b->end) {
        return a->end > b->end ? -1 : 1;
    }
    return (a->origin.offset > b->origin.offset) - (a->origin.offset < b->origin.offset);
}

void fxl_sort_latest_slices(struct fxl_track *track) {
    qsort(track->slices + track->older, track->slice_count - track->older, sizeof *track->slices,
          outermost_first);
}
