/* What the two files that search for the best reading share. */
#ifndef FXL_CTF_SALVAGE_SEARCH_H
#define FXL_CTF_SALVAGE_SEARCH_H

#include "ctf/salvage/paths.h"

enum {
    FITTING_TIME = 6 * CTF_BIT
};

/* Node 0 stands for what comes before the range. */
struct ctf_node {
    struct ctf_link link;
    int32_t score; /* of the best reading that ends with it */
    uint32_t before;
    uint8_t detour;
    bool is_written; /* reading on from the start of the range leads to it */
    bool is_stray;
    bool is_in_rhythm; /* all but one of the last times fit */
    bool has_no_gap;
    bool time_fits;
    uint8_t steps_in_time; /* the last times that have points, up to a few */
};

struct search {
    struct ctf_node *nodes;
    struct ctf_probe *probe;
    struct ctf_grid grid;
    const struct ctf_habits *habits;
    const struct ctf_range_to_read *range;
    uint64_t first; /* the place of node 1 */
    uint64_t zeros; /* the range has only zeros from here on */

    bool has_fault; /* as it is written, before the end of the data */
    bool has_early_fault;
    bool times_tell;
    uint64_t doubt; /* before here, the events as written are left only for a short detour */

    uint8_t sightings[256]; /* of each undeclared id, right after an event and in time with it */

    uint32_t source;      /* the best node for a gap to follow */
    int32_t source_score; /* with the cost of that gap */
    uint32_t last;        /* of the best reading of the whole range */
    int32_t last_score;
    bool ends_in_gap;
};

static inline struct ctf_node *node_at(const struct search *self, uint64_t at, unsigned phase) {
    return &self->nodes[1 + (at - self->first) / self->grid.grain * self->grid.phases + phase];
}

/* NULL past the range. */
static inline struct ctf_node *successor(const struct search *self, const struct ctf_node *node) {
    const struct ctf_candidate *event = &node->link.event;
    uint64_t next = ctf_next_start(self->probe, event->end, event->phase);
    return next < self->range->to ? node_at(self, next, event->phase) : NULL;
}

static inline bool is_whole(const struct ctf_node *node) {
    return node && node->link.event.shape == SHAPE_WHOLE;
}

static inline bool is_on_detour(const struct search *self, const struct ctf_node *node) {
    return !node->is_written && node->link.event.at < self->doubt;
}

static inline bool is_trusted(const struct search *self, const struct ctf_node *node) {
    return node->is_written && !node->is_stray && node->link.event.at < self->doubt;
}

/* trust.c: sets what the search and its nodes say about the stream as it is written. */
void ctf_mark_written(struct search *self);

/* Whether a gap may follow `from`, up to `to` or, for NULL, up to any place. */
bool ctf_may_skip(const struct search *self, const struct ctf_node *from,
                  const struct ctf_node *to);

#endif
