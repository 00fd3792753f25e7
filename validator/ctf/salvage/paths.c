/* Each place keeps only the best reading that ends in its event, so the time is linear. */
#include "core/numbers.h"
#include "ctf/salvage/search.h"

enum {
    GAP = 24 * CTF_BIT,
    RESUMPTION = 10 * CTF_BIT,
    AFTER_A_LONG_GAP = 16 * CTF_BIT, /* more, since chance has had many tries */
    /* These gaps are common, so they cost less. */
    GAP_AT_THE_START = 16 * CTF_BIT,
    GAP_AT_THE_END = 8 * CTF_BIT, /* a cut, or zeros */
    GAP_OF_LINES = 10 * CTF_BIT,  /* of text between two events, with its resumption */
    FOR_AN_UNDECLARED_ID = 12 * CTF_BIT,
    GAP_OF_A_CLASS = 4 * CTF_BIT, /* after an undeclared id that recurs, with its resumption */
    RECURRING = 3,                /* sightings */
    IN_STEP = 5,                  /* times in a row */
    LONGEST_OF_A_CLASS = 8 * 256, /* with any undeclared events that follow it */

    LONGEST_DETOUR = 16, /* events that take the place of trusted ones */

    SOURCES = 4, /* the events before a gap that are tried for the time after it */
    SEQUEL = 4,  /* the events past the range that are tried */
    LEAST_ZEROS = 8 * 16,
    SHORTEST_LINE = 8 * 6,
    LONGEST_LINES = 8 * 256,
    MOST_PHASES = 8,
    UNREACHED = INT32_MIN / 2
};

static void survey(const struct ctf_field *scope, struct ctf_grid *grid) {
    for (uint32_t i = 0; scope && i < scope->span; i++) {
        grid->grain = scope[i].bits % 8 != 0 ? 1 : grid->grain;
        grid->phases =
            scope[i].alignment / 8 > grid->phases ? scope[i].alignment / 8 : grid->phases;
    }
}

struct ctf_grid ctf_grid_of(const struct ctf_schema *schema) {
    struct ctf_grid grid = {.grain = 8, .phases = 1};
    bool starts_on_bytes = true;
    for (size_t i = 0; i < schema->stream_count; i++) {
        const struct ctf_stream_class *stream = &schema->streams[i];
        starts_on_bytes &= stream->event_header && stream->event_header->alignment >= 8;
        survey(stream->packet_context, &grid);
        survey(stream->event_header, &grid);
        survey(stream->event_context, &grid);
        for (size_t k = 0; k < stream->event_count; k++) {
            survey(stream->events[k].context, &grid);
            survey(stream->events[k].payload, &grid);
        }
    }
    survey(schema->packet_header, &grid);
    grid.grain = starts_on_bytes ? 8 : grid.grain;
    grid.phases = grid.grain == 1 || grid.phases > MOST_PHASES ? 1 : grid.phases;
    return grid;
}

uint64_t ctf_next_start(const struct ctf_probe *probe, uint64_t at, unsigned phase) {
    uint64_t shift = UINT64_C(8) * phase;
    return ctf_align(at + shift, probe->header ? probe->header->alignment : 1) - shift;
}

void ctf_paths_free(struct ctf_paths *paths, struct fxl_budget *budget) {
    fxl_release(budget, paths->nodes, paths->capacity * sizeof *paths->nodes);
    fxl_release(budget, paths->links, paths->link_capacity * sizeof *paths->links);
    *paths = (struct ctf_paths){0};
}

static void examine_all(struct search *self, size_t count, bool again) {
    for (size_t i = 1; i < count; i++) {
        struct ctf_node *node = &self->nodes[i];
        struct ctf_candidate *event = &node->link.event;
        node->score = UNREACHED;
        node->is_written = false;
        node->is_stray = false;
        if (!again) {
            *event = (struct ctf_candidate){.at = self->first +
                                                  (i - 1) / self->grid.phases * self->grid.grain,
                                            .phase = (uint8_t)((i - 1) % self->grid.phases)};
        }
        if (again ? event->shape > SHAPE_UNDECLARED
                  : ctf_next_start(self->probe, event->at, event->phase) == event->at) {
            ctf_examine(self->probe, self->habits, event);
        }
    }
}

/* The metadata may lack a class of which the stream is full. */
static void count_sightings(struct search *self, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const struct ctf_node *node = &self->nodes[i];
        const struct ctf_node *next = is_whole(node) ? successor(self, node) : NULL;
        if (next && next->link.event.shape == SHAPE_UNDECLARED &&
            ctf_time_points(self->habits, &next->link.event, node->link.event.stamp) > 0) {
            uint8_t *sightings = &self->sightings[next->link.event.id];
            *sightings = *sightings < RECURRING ? *sightings + 1 : RECURRING;
        }
    }
}

/* In a table of numbers an id recurs too, but the times before it do not lead there. */
static bool is_of_a_class(const struct search *self, const struct ctf_node *node) {
    const struct ctf_candidate *event = &node->link.event;
    return event->shape == SHAPE_UNDECLARED && self->sightings[event->id] == RECURRING &&
           node->steps_in_time == IN_STEP;
}

static void reach(struct search *self, uint32_t from, struct ctf_node *node, int32_t score,
                  bool over_gap) {
    const struct ctf_node *before = &self->nodes[from];
    const struct ctf_candidate *event = &node->link.event;
    unsigned detour = is_on_detour(self, node) ? before->detour + 1U : 0;
    if (event->shape == SHAPE_NONE || detour > LONGEST_DETOUR ||
        (over_gap && !ctf_may_skip(self, before, node))) {
        return;
    }
    int32_t time = over_gap ? ctf_time_points_after_gap(self->habits, event, before->link.time)
                            : ctf_time_points(self->habits, event, before->link.time);
    /* Nothing says when a stream starts. */
    time = from == 0 && before->link.time == 0 && time < 0 ? 0 : time;
    /* Values can look alike in a valid stream, so only times speak for a detour. */
    int32_t points = time + (detour > 0 && event->points > 0 ? 0 : event->points);
    score += points < 0 && is_trusted(self, node) && before->is_written && !over_gap ? 0 : points;
    if (score > node->score) {
        node->score = score;
        node->before = from;
        node->detour = (uint8_t)detour;
        node->has_no_gap = !over_gap && before->has_no_gap;
        node->steps_in_time = time > 0 ? (uint8_t)fxl_min(before->steps_in_time + 1U, IN_STEP) : 0;
        node->time_fits = time >= FITTING_TIME || is_of_a_class(self, node);
        node->link.time = ctf_time_of(event, before->link.time);
        node->link.follows_gap = over_gap;
    }
}

static int32_t score_with_gap(const struct search *self, uint32_t index) {
    const struct ctf_node *node = &self->nodes[index];
    if (index == 0) {
        return self->range->is_in_gap ? 0 : -GAP;
    }
    bool is_undeclared = node->link.event.shape == SHAPE_UNDECLARED && node->time_fits;
    return node->score - GAP + (is_undeclared ? FOR_AN_UNDECLARED_ID : 0);
}

static void reach_over_gap(struct search *self, struct ctf_node *node) {
    if (self->range->is_the_start && self->has_early_fault) {
        reach(self, 0, node, -GAP_AT_THE_START - RESUMPTION, true);
    }
    uint32_t from = self->source;
    for (int tried = 0; tried < SOURCES; tried++, from = self->nodes[from].before) {
        int32_t cost = RESUMPTION + (from == 0 && self->range->is_in_gap ? AFTER_A_LONG_GAP : 0);
        reach(self, from, node, score_with_gap(self, from) - cost, true);
        if (from == 0) {
            break;
        }
    }
}

static void offer_end(struct search *self, uint32_t index, int32_t score, bool in_gap) {
    if (score > self->last_score && !is_on_detour(self, &self->nodes[index])) {
        self->last = index;
        self->last_score = score;
        self->ends_in_gap = in_gap;
    }
}

/* A large false event must not escape the cost of the gap after it by leaving the range. */
static int32_t sequel_points(struct search *self, const struct ctf_link *link) {
    struct ctf_candidate event = link->event;
    for (int i = 0; i < SEQUEL && event.end < self->probe->limit; i++) {
        event.at = event.end;
        ctf_examine(self->probe, self->habits, &event);
        if (event.shape != SHAPE_WHOLE) {
            return event.shape >= SHAPE_CUT ? -GAP / 2 : -GAP;
        }
    }
    return 0;
}

static void reach_over_lines(struct search *self, uint32_t index) {
    const struct ctf_node *node = &self->nodes[index];
    uint64_t start = node->link.event.end;
    const struct ctf_node *next = successor(self, node);
    bool is_banner = index == 0 && is_whole(next) && next->is_stray;
    if (start % 8 != 0 || node->link.event.is_filler || (start < self->doubt && !is_banner)) {
        return;
    }
    for (uint64_t at = start + 8; at < self->range->to && at <= start + LONGEST_LINES; at += 8) {
        uint8_t byte = *ctf_byte_at(&self->probe->view, at - 8);
        if (!ctf_is_text(byte)) {
            break;
        }
        bool ends_line = byte == '\n' && at >= start + SHORTEST_LINE;
        for (unsigned phase = 0; ends_line && phase < self->grid.phases; phase++) {
            if (node_at(self, at, phase)->link.event.shape == SHAPE_WHOLE) {
                reach(self, index, node_at(self, at, phase), node->score - GAP_OF_LINES, true);
            }
        }
    }
}

/* The size of an undeclared event is not known, so each is tried. */
static void reach_over_class(struct search *self, uint32_t index) {
    const struct ctf_node *node = &self->nodes[index];
    const struct ctf_candidate *event = &node->link.event;
    for (uint64_t at = event->at + event->stamp_bits + self->grid.grain;
         at < self->range->to && at <= event->at + LONGEST_OF_A_CLASS; at += self->grid.grain) {
        struct ctf_node *next = node_at(self, at, event->phase);
        if (is_whole(next)) {
            reach(self, index, next, node->score - GAP_OF_A_CLASS, true);
        }
    }
    if (event->at + LONGEST_OF_A_CLASS >= self->range->to) {
        offer_end(self, index, node->score - GAP_AT_THE_END, true);
    }
}

static void go_on_from(struct search *self, uint32_t index) {
    const struct ctf_node *node = &self->nodes[index];
    const struct ctf_candidate *event = &node->link.event;
    struct ctf_node *next = successor(self, node);
    if (event->end >= self->zeros && event->end + LEAST_ZEROS <= self->range->to) {
        offer_end(self, index, node->score - GAP_AT_THE_END, true);
    }
    if (next) {
        reach(self, index, next, node->score, false);
        reach_over_lines(self, index);
    } else if (self->range->to == self->probe->limit) {
        offer_end(self, index, node->score, false);
    } else {
        offer_end(self, index, node->score + (index ? sequel_points(self, &node->link) : 0), false);
    }
}

static void settle(struct search *self, uint32_t index) {
    struct ctf_node *node = &self->nodes[index];
    enum ctf_shape shape = node->link.event.shape;
    if (shape == SHAPE_WHOLE) {
        reach_over_gap(self, node);
    }
    if (node->score == UNREACHED) {
        return;
    }
    if (shape == SHAPE_WHOLE) {
        go_on_from(self, index);
    } else if (is_of_a_class(self, node)) {
        reach_over_class(self, index);
    } else if (shape == SHAPE_CUT && self->range->to == self->probe->limit) {
        int32_t before = self->nodes[node->before].score;
        offer_end(self, index, (node->score > before ? node->score : before) - GAP_AT_THE_END,
                  true);
    } else if (shape == SHAPE_TOO_LARGE && self->nodes[node->before].is_written &&
               self->doubt == UINT64_MAX) {
        offer_end(self, node->before, self->nodes[node->before].score, false);
    }
}

/* A gap may start inside an event, which is then torn. So a node is a source from the next place
 * on, and not only from its end. */
static void settle_all(struct search *self, size_t count) {
    self->source_score =
        ctf_may_skip(self, self->nodes, NULL) ? score_with_gap(self, 0) : UNREACHED;
    if (!self->range->is_in_gap) {
        go_on_from(self, 0);
    }
    for (uint32_t place = 1; place < count; place += self->grid.phases) {
        for (uint32_t i = place; i < place + self->grid.phases; i++) {
            settle(self, i);
        }
        for (uint32_t i = place; i < place + self->grid.phases; i++) {
            /* An event as it is written wins a tie. */
            const struct ctf_node *node = &self->nodes[i];
            if (node->score != UNREACHED && ctf_may_skip(self, node, NULL) &&
                score_with_gap(self, i) + node->has_no_gap > self->source_score) {
                self->source = i;
                self->source_score = score_with_gap(self, i);
            }
        }
    }
    offer_end(self, self->source, self->source_score, true);
}

static bool trace_back(const struct search *self, struct ctf_paths *paths,
                       struct fxl_budget *budget) {
    const struct ctf_node *nodes = self->nodes;
    size_t count = paths->link_count;
    for (uint32_t i = self->last; i != 0; i = nodes[i].before) {
        count += nodes[i].link.event.shape == SHAPE_WHOLE;
    }
    struct ctf_link *links =
        fxl_grow(budget, paths->links, &paths->link_capacity, count + 1, sizeof *links);
    if (!links) {
        return false;
    }
    paths->links = links;
    paths->link_count = count;
    paths->ends_in_gap = self->ends_in_gap;
    bool precedes_event = false;
    for (uint32_t i = self->last; i != 0; i = nodes[i].before) {
        if (nodes[i].link.event.shape == SHAPE_WHOLE) {
            links[--count] = nodes[i].link;
            links[count].precedes_event = precedes_event;
        }
        precedes_event = nodes[i].link.event.shape != SHAPE_WHOLE && nodes[i].time_fits;
    }
    return true;
}

bool ctf_find_path(struct ctf_paths *paths, struct ctf_probe *probe, struct ctf_grid grid,
                   const struct ctf_habits *habits, const struct ctf_range_to_read *range,
                   bool again, struct fxl_budget *budget) {
    uint64_t first = range->from - range->from % grid.grain;
    size_t count = 1 + (size_t)((range->to - first + grid.grain - 1) / grid.grain) * grid.phases;
    struct ctf_node *nodes = fxl_grow(budget, paths->nodes, &paths->capacity, count, sizeof *nodes);
    if (!nodes) {
        return false;
    }
    paths->nodes = nodes;
    nodes[0] = (struct ctf_node){.link = {.event.end = range->from, .time = range->clock},
                                 .is_written = true,
                                 .steps_in_time = range->is_in_gap ? 0 : IN_STEP,
                                 .has_no_gap = !range->is_in_gap};
    struct search search = {.nodes = nodes,
                            .probe = probe,
                            .grid = grid,
                            .habits = habits,
                            .range = range,
                            .first = first,
                            .zeros = range->to - range->to % 8,
                            .last_score = UNREACHED};
    while (search.zeros >= range->from + 8 && *ctf_byte_at(&probe->view, search.zeros - 8) == 0) {
        search.zeros -= 8;
    }
    examine_all(&search, count, again);
    count_sightings(&search, count);
    if (!range->is_in_gap) {
        ctf_mark_written(&search);
    }
    settle_all(&search, count);
    return trace_back(&search, paths, budget);
}
