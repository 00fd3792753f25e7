/* The best reading of a range of a packet: runs of events, with gaps between them. */
#ifndef FXL_CTF_SALVAGE_PATHS_H
#define FXL_CTF_SALVAGE_PATHS_H

#include "ctf/salvage/evidence.h"

/* The places at which an event can start. */
struct ctf_grid {
    uint32_t grain;  /* in bits */
    uint32_t phases; /* lost bytes can leave the alignment wrong in so many ways */
};

struct ctf_range_to_read {
    uint64_t from;
    uint64_t to;
    uint64_t clock;    /* before it */
    bool is_in_gap;    /* else an event is due at `from` */
    bool is_the_start; /* of a stream without packets */
    bool has_fault;
};

/* An event of a reading. */
struct ctf_link {
    struct ctf_candidate event;
    uint64_t time;
    bool follows_gap;
    bool precedes_event; /* a header whose time fits is next, though no whole event */
};

/* All zeros is empty. */
struct ctf_paths {
    struct ctf_node *nodes;
    size_t capacity;

    struct ctf_link *links; /* the best reading */
    size_t link_count;
    size_t link_capacity;
    bool ends_in_gap;
};

struct ctf_grid ctf_grid_of(const struct ctf_schema *schema);

/* The first place from `at` on where an event of this phase can start. */
uint64_t ctf_next_start(const struct ctf_probe *probe, uint64_t at, unsigned phase);

/* Adds the best reading to the links. With `again`, the range is that of the last call. False
 * without memory. */
bool ctf_find_path(struct ctf_paths *paths, struct ctf_probe *probe, struct ctf_grid grid,
                   const struct ctf_habits *habits, const struct ctf_range_to_read *range,
                   bool again, struct fxl_budget *budget);

void ctf_paths_free(struct ctf_paths *paths, struct fxl_budget *budget);

#endif
