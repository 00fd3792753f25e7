/* Points are a guess at what a stream is like, and a valid stream may be like anything. So the
 * events as they are written are trusted, unless a fault or their own times give a reason for
 * doubt. */
#include "core/numbers.h"
#include "ctf/salvage/search.h"

enum {
    DOUBTED_EVENTS = 32, /* before a fault */
    TELLING_EVENT = 2 * CTF_BIT,
    RHYTHM = 12, /* events */
    STEP_INTO_ZEROS = 256
};

/* Going along the events as they are written. */
struct course {
    uint64_t clock;
    bool has_jumped_to_zero;
    bool has_jumped_low; /* out of a rhythm, round the clock, and to a small number */
    uint32_t misfits;    /* a bit for each of the last events whose time does not fit */
    size_t fitting;
    int32_t surplus; /* of points, in the first half */
    uint64_t last_in_rhythm;
};

/* A banner, and zeros that the time jumps to or that a fault follows, are not trusted though they
 * read as events. */
static bool is_stray(const struct search *self, const struct ctf_node *before,
                     const struct ctf_node *node, const struct course *course) {
    const struct ctf_candidate *event = &node->link.event;
    if (!event->is_filler || !event->stamp_bits) {
        return false;
    }
    if (course->has_jumped_low) {
        return true;
    }
    if (event->stamp == 0) {
        const struct ctf_node *next = successor(self, node);
        bool is_run = before->is_stray || (is_whole(next) && next->link.event.is_filler);
        return self->has_fault || (course->has_jumped_to_zero && is_run);
    }
    return before->is_stray ||
           (before == self->nodes && self->range->is_the_start && event->stamp_bits >= 32);
}

static void mark_event(const struct search *self, const struct ctf_node *before,
                       struct ctf_node *node, struct course *course, bool is_early) {
    const struct ctf_candidate *event = &node->link.event;
    int32_t time = ctf_time_points(self->habits, event, course->clock);
    uint64_t step = ctf_time_of(event, course->clock) - course->clock;
    course->clock += step;
    course->has_jumped_to_zero =
        event->stamp == 0 && (course->has_jumped_to_zero || step >= STEP_INTO_ZEROS);
    course->has_jumped_low =
        ctf_has_small_stamp(event) &&
        (course->has_jumped_low || (step > UINT16_MAX && course->fitting >= RHYTHM));
    node->is_written = true;
    node->is_stray = is_stray(self, before, node, course);
    bool fits = time >= FITTING_TIME && event->stamp_bits >= CTF_SHORTEST_TELLING_CLOCK;
    course->fitting += fits;
    course->misfits = (course->misfits << 1 | !fits) & ((1U << RHYTHM) - 1);
    node->is_in_rhythm = (course->misfits & (course->misfits - 1)) == 0;
    course->last_in_rhythm = node->is_in_rhythm ? event->at : course->last_in_rhythm;
    course->surplus += is_early && !node->is_stray ? event->points + time - TELLING_EVENT : 0;
}

/* Zeros at the start count as jumped to if the time jumps out of them. */
static bool starts_with_stray_zeros(const struct search *self) {
    const struct ctf_node *node = successor(self, self->nodes);
    size_t count = 0;
    for (; is_whole(node) && node->link.event.is_filler && node->link.event.stamp == 0; count++) {
        node = successor(self, node);
    }
    /* The first event after them may be torn. */
    node = is_whole(node) ? successor(self, node) : NULL;
    return self->range->clock == 0 && count >= RHYTHM && is_whole(node) &&
           node->link.event.stamp >= UINT64_C(4) * STEP_INTO_ZEROS;
}

/* Marks the events as they are written. They are trusted, but for the last before a fault, and all
 * since their times last had a rhythm. Fewer are doubted if points say little in this stream, and
 * none if the fault is only the end of the data. */
void ctf_mark_written(struct search *self) {
    size_t count = 0;
    struct ctf_node *last = successor(self, self->nodes);
    for (; is_whole(last); last = successor(self, last)) {
        count++;
    }
    enum ctf_shape end = last ? last->link.event.shape : SHAPE_WHOLE;
    bool stops = last && (end != SHAPE_TOO_LARGE || self->range->has_fault);
    self->has_fault = stops && !(end == SHAPE_CUT && self->range->to == self->probe->limit) &&
                      last->link.event.at < self->zeros;
    self->has_early_fault = self->has_fault && count <= DOUBTED_EVENTS / 4;
    self->doubt = stops ? last->link.event.at : UINT64_MAX;
    struct course course = {.clock = self->range->clock,
                            .has_jumped_to_zero = starts_with_stray_zeros(self),
                            .misfits = UINT32_MAX,
                            .last_in_rhythm = UINT64_MAX};
    struct ctf_node *before = self->nodes;
    for (size_t i = 0; i < count; i++) {
        struct ctf_node *node = successor(self, before);
        mark_event(self, before, node, &course, i < count / 2);
        bool say_little = count >= DOUBTED_EVENTS && course.surplus < 0;
        if (self->has_fault && count - i <= (say_little ? DOUBTED_EVENTS / 8 : DOUBTED_EVENTS)) {
            self->doubt = fxl_min(self->doubt, node->link.event.at);
        }
        before = node;
    }
    self->doubt = self->has_fault ? fxl_min(self->doubt, course.last_in_rhythm) : self->doubt;
    self->times_tell = course.fitting >= count - count / 8;
}

/* Trusted events are passed over only where nearly all times fit, and none of them is torn. */
bool ctf_may_skip(const struct search *self, const struct ctf_node *from,
                  const struct ctf_node *to) {
    if (!from->is_written || from->link.event.at >= self->doubt) {
        return !is_on_detour(self, from);
    }
    const struct ctf_node *next = successor(self, from);
    return !next || !is_trusted(self, next) ||
           ((self->times_tell || from->is_in_rhythm) &&
            (!to || to->link.event.at >= from->link.event.end));
}
