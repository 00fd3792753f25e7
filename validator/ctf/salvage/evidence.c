/* The points of a field are the bits that it takes to describe as any data, less those that it
 * takes given the stream's habits. So zeros and text, which any data is full of, say little. */
#include "ctf/salvage/evidence.h"

#include "core/array.h"
#include "core/numbers.h"
#include "core/utf8.h"
#include "ctf/bounds.h"

enum {
    PRIOR = 4,           /* events: the weight of knowing nothing */
    MOST_EVENTS = 4096,  /* then the habits are halved */
    WEIGHED_STEPS = 128, /* of an event; its later fields get no points */
    WEIGHED_BYTES = 64,  /* likewise of a text */
    MOST_STEPS = 1 << 20,
    WORST_TIME = -24 * CTF_BIT,
    FILLER = -8 * CTF_BIT,
    UNSEEN = -3 * CTF_BIT,
    NO_TEXT = -6 * CTF_BIT
};

static int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static int32_t bits_in(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

/* The logarithm of a positive number, in points. */
static int32_t points_of(uint64_t number) {
    int32_t whole = bits_in(number | 1) - 1;
    return whole * CTF_BIT + (int32_t)(number * CTF_BIT >> whole) - CTF_BIT;
}

/* What the bytes of a number take as any data. */
static int32_t plain_cost(uint64_t value, unsigned bits) {
    int32_t cost = 0;
    int before = -1;
    for (; bits >= 8; bits -= 8, value >>= 8) {
        uint8_t byte = (uint8_t)value;
        if (byte == before) {
            cost += 3 * CTF_BIT / 2;
        } else if (byte == 0) {
            cost += 3 * CTF_BIT;
        } else {
            cost += ctf_is_text(byte) && ctf_is_text((uint8_t)before) ? 6 * CTF_BIT : 8 * CTF_BIT;
        }
        before = byte;
    }
    return cost + (int32_t)bits * (value & ((1U << bits) - 1) ? CTF_BIT : CTF_BIT / 2);
}

static uint64_t key_of(uint64_t first, uint64_t second) {
    return fxl_mix(first * FXL_FIXED_MULTIPLIER, second + 1, FXL_FIXED_MULTIPLIER);
}

static uint32_t count_of(const struct ctf_habits *habits, uint64_t key) {
    return habits->seen[key % CTF_HABITS].tag == key >> 32 ? habits->seen[key % CTF_HABITS].count
                                                           : 0;
}

/* Of two keys for one place, the commoner comes to hold it. */
static void note(struct ctf_habits *habits, uint64_t key) {
    size_t at = (size_t)(key % CTF_HABITS);
    if (habits->seen[at].tag == key >> 32) {
        habits->seen[at].count++;
    } else if (habits->seen[at].count > 1) {
        habits->seen[at].count--;
    } else {
        habits->seen[at].tag = (uint32_t)(key >> 32);
        habits->seen[at].count = 1;
    }
}

/* An event may itself be among those that were learned from, so one sighting does not count. */
static uint32_t others(uint32_t count) {
    return count > 0 ? count - 1 : 0;
}

struct weighing {
    const struct ctf_habits *habits;
    struct ctf_habits *learner; /* NULL unless it learns */
    uint64_t key;               /* of the class, counted on for each value */
    uint32_t class_count;
    struct ctf_candidate *candidate;
    bool has_garbled_string;
};

/* What a value may share with earlier ones, and the cost of that part as any data. */
struct likeness {
    uint64_t part;
    int32_t cost;
};

enum {
    LIKENESSES = 3
};

static void weigh_value(struct weighing *self, const struct likeness *likenesses,
                        int32_t if_unseen) {
    int32_t best = if_unseen;
    bool is_seen = false;
    for (size_t i = 0; i < LIKENESSES; i++) {
        uint64_t key = key_of(++self->key, likenesses[i].part);
        if (self->learner) {
            note(self->learner, key);
            continue;
        }
        uint32_t count = count_of(self->habits, key);
        is_seen |= count > 0;
        if (others(count) > 0) {
            int32_t rarity = larger(0, points_of(self->class_count) - points_of(others(count)));
            best = larger(best, likenesses[i].cost - rarity - CTF_BIT / 2);
        }
    }
    self->candidate->points += best;
    self->candidate->is_odd |= !is_seen && (self->class_count >= PRIOR || if_unseen == NO_TEXT);
}

static void weigh_number(struct weighing *self, uint64_t number, unsigned bits) {
    number &= UINT64_MAX >> (64 - bits);
    unsigned length = (unsigned)(bits_in(number) + 7) / 8 * 8;
    unsigned below_top = length > 0 ? length - 8 : 0;
    const struct likeness likenesses[LIKENESSES] = {
        {number, plain_cost(number, bits)},
        {number >> below_top << 8 | length, plain_cost(number >> below_top, bits - below_top)},
        {length, length < bits ? plain_cost(0, bits - length) : 0}};
    weigh_value(self, likenesses, self->class_count >= PRIOR ? UNSEEN : 0);
}

static void weigh_text(struct weighing *self, const uint8_t *bytes, size_t length) {
    length = (size_t)fxl_min(length, WEIGHED_BYTES);
    size_t start = (size_t)fxl_min(length, 3);
    bool is_text = true;
    for (size_t i = 0; i < length; i++) {
        is_text &= ctf_is_text(bytes[i]);
    }
    int32_t letter = 5 * CTF_BIT;
    const struct likeness likenesses[LIKENESSES] = {
        {fxl_mix_bytes(0, bytes, length, FXL_FIXED_MULTIPLIER), letter * (int32_t)(length + 1) / 2},
        {fxl_mix_bytes(0, bytes, start, FXL_FIXED_MULTIPLIER), letter * (int32_t)start / 2},
        {is_text + 2U * (memchr(bytes, '\n', length) != NULL), 0}};
    weigh_value(self, likenesses, is_text ? (int32_t)start * CTF_BIT : NO_TEXT);
}

/* In no language is such a string text. */
static bool is_garbled(const struct ctf_value *text) {
    if (text->field->kind != CTF_STRING || !text->field->is_character || text->field->code_unit ||
        text->length > WEIGHED_BYTES) {
        return false;
    }
    for (size_t i = 0; i < text->length; i++) {
        if (text->bytes[i] < ' ' && !ctf_is_text(text->bytes[i])) {
            return true;
        }
    }
    return fxl_utf8_valid_prefix(text->bytes, text->length) < text->length;
}

static void on_value(void *context, const struct ctf_value *value) {
    if (value->kind == CTF_VALUE_TEXT) {
        ((struct weighing *)context)->has_garbled_string |= is_garbled(value);
        weigh_text(context, value->bytes, value->length);
    } else if (value->kind == CTF_VALUE_NUMBER && value->field->name && !value->field->role) {
        int32_t own_bits = (bits_in(value->number | 1) + 7) / 8 * 8;
        weigh_number(context, value->number,
                     value->field->kind == CTF_VARIABLE ? (unsigned)own_bits : value->field->bits);
    }
}

bool ctf_probe_aim(struct ctf_probe *probe, struct ctf_stream *stream, uint64_t from, uint64_t to) {
    const struct ctf_packet *packet = stream->packet;
    struct ctf_window *window = &stream->window;
    probe->class = packet->class;
    probe->header = packet->class->event_header;
    probe->limit = packet->content_bits;
    probe->view.end = fxl_min(to + UINT64_C(8) * CTF_MAX_SALVAGED_BYTES, probe->limit);
    if (!ctf_window_cover(window, packet->offset + from / 8,
                          (size_t)((probe->view.end + 7) / 8 - from / 8))) {
        return false;
    }
    probe->view.bytes = window->bytes;
    probe->view.base = 8 * (window->start - packet->offset);
    probe->view.slots = stream->walk.cursor.slots;
    probe->walk.roles = &probe->roles;
    probe->walk.trusts_byte_order = true;
    return true;
}

static enum ctf_shape shape_after(const struct ctf_probe *probe, enum ctf_walk_fault fault,
                                  uint64_t shift) {
    if (fault == CTF_WALK_SHORT) {
        return probe->walk.detail - shift > probe->limit ? SHAPE_CUT : SHAPE_TOO_LARGE;
    }
    if (fault == CTF_WALK_TOO_LONG) {
        return SHAPE_TOO_LARGE;
    }
    return fault ? SHAPE_FAULTY : SHAPE_WHOLE;
}

static void take_stamp(const struct ctf_roles *roles, struct ctf_candidate *candidate) {
    if (!candidate->stamp_bits && ctf_has_role(roles, CTF_ROLE_TIME)) {
        candidate->stamp = roles->of[CTF_ROLE_TIME].value;
        candidate->stamp_bits = (uint8_t)fxl_min(roles->of[CTF_ROLE_TIME].bits, 64);
    }
}

static enum ctf_walk_fault walk_body(struct ctf_probe *probe, const struct ctf_event_class *class) {
    enum ctf_walk_fault fault = ctf_walk_scope(&probe->walk, probe->class->event_context);
    fault = fault ? fault : ctf_walk_scope(&probe->walk, class->context);
    return fault ? fault : ctf_walk_scope(&probe->walk, class->payload);
}

static void weigh_class(const struct ctf_probe *probe, const struct ctf_event_class *class,
                        struct weighing *self) {
    const struct ctf_roles *roles = &probe->roles;
    self->key = (uint64_t)(class->index + 1) << 32;
    self->class_count = count_of(self->habits, key_of(self->key, 0));
    if (self->learner) {
        note(self->learner, key_of(self->key, 0));
    } else if (ctf_has_role(roles, CTF_ROLE_EVENT_CLASS)) {
        uint64_t classes = probe->class->event_count;
        self->candidate->points =
            plain_cost(class->id, (unsigned)fxl_min(roles->of[CTF_ROLE_EVENT_CLASS].bits, 64)) -
            points_of((self->habits->events + PRIOR) * classes) +
            points_of(others(self->class_count) * classes + PRIOR);
    }
}

static enum ctf_shape read_candidate(struct ctf_probe *probe, struct weighing *self) {
    struct ctf_candidate *candidate = self->candidate;
    struct ctf_walk *walk = &probe->walk;
    uint64_t shift = UINT64_C(8) * candidate->phase;
    walk->cursor = probe->view;
    walk->cursor.at = candidate->at + shift;
    walk->cursor.base += shift;
    walk->cursor.end += shift;
    walk->on_value = NULL;
    walk->steps = fxl_min(probe->steps + CTF_STEPS_PER_BYTE, MOST_STEPS);
    probe->roles.seen = 0;
    enum ctf_walk_fault fault = ctf_walk_scope(walk, probe->header);
    if (fault) {
        return fault == CTF_WALK_SHORT ? shape_after(probe, fault, shift) : SHAPE_NONE;
    }
    take_stamp(&probe->roles, candidate);
    const struct ctf_event_class *class =
        ctf_has_role(&probe->roles, CTF_ROLE_EVENT_CLASS)
            ? ctf_event_class_of(probe->class, probe->roles.of[CTF_ROLE_EVENT_CLASS].value)
            : probe->class->events;
    if (!class) {
        candidate->id = (uint8_t)key_of(1, probe->roles.of[CTF_ROLE_EVENT_CLASS].value);
        return SHAPE_UNDECLARED;
    }
    weigh_class(probe, class, self);
    const struct ctf_cursor body = walk->cursor;
    enum ctf_shape shape = shape_after(probe, walk_body(probe, class), shift);
    if (shape != SHAPE_WHOLE) {
        return shape;
    }
    take_stamp(&probe->roles, candidate);
    candidate->end = walk->cursor.at - shift;
    uint64_t steps = walk->steps;
    walk->cursor = body;
    walk->steps = WEIGHED_STEPS;
    walk->on_value = on_value;
    walk->context = self;
    walk_body(probe, class);
    walk->steps = steps;
    return candidate->end > candidate->at ? SHAPE_WHOLE : SHAPE_FAULTY;
}

static bool is_filler(const struct ctf_probe *probe, const struct ctf_candidate *event) {
    const uint8_t *bytes = ctf_byte_at(&probe->view, event->at);
    size_t length = (size_t)fxl_min((event->end - event->at) / 8, WEIGHED_BYTES);
    bool is_text = true;
    bool repeats = true;
    for (size_t i = 0; i < length && (is_text || repeats); i++) {
        is_text &= ctf_is_text(bytes[i]);
        repeats &= bytes[i] == bytes[0];
    }
    return length >= 3 && (is_text || repeats);
}

void ctf_examine(struct ctf_probe *probe, const struct ctf_habits *habits,
                 struct ctf_candidate *candidate) {
    *candidate = (struct ctf_candidate){
        .at = candidate->at, .end = candidate->at, .phase = candidate->phase};
    struct weighing weighing = {.habits = habits, .candidate = candidate};
    candidate->shape = (uint8_t)read_candidate(probe, &weighing);
    probe->steps = probe->walk.steps;
    bool is_row = weighing.has_garbled_string && ctf_has_small_stamp(candidate);
    if (candidate->shape == SHAPE_WHOLE && (is_row || is_filler(probe, candidate))) {
        /* Without a time, nothing tells such an event from one that is meant. */
        candidate->points = candidate->stamp_bits ? FILLER : 0;
        candidate->is_filler = true;
    }
}

static uint64_t step_to(const struct ctf_candidate *event, uint64_t clock) {
    return ctf_time_of(event, clock) - clock;
}

static void forget_half(struct ctf_habits *habits) {
    habits->events /= 2;
    habits->step_count /= 2;
    for (size_t i = 0; i < COUNT_OF(habits->steps); i++) {
        habits->steps[i] /= 2;
    }
    for (size_t i = 0; i < CTF_HABITS; i++) {
        habits->seen[i].count /= 2;
    }
}

void ctf_learn(struct ctf_probe *probe, struct ctf_habits *habits,
               const struct ctf_candidate *event, uint64_t clock) {
    if (event->is_filler) {
        return;
    }
    if (++habits->events == MOST_EVENTS) {
        forget_half(habits);
    }
    if (event->stamp_bits) {
        habits->steps[bits_in(step_to(event, clock))]++;
        habits->step_count++;
    }
    struct ctf_candidate copy = *event;
    read_candidate(probe, &(struct weighing){habits, habits, 0, 0, &copy, false});
    probe->steps = probe->walk.steps;
}

/* Any number of bits is as likely as another, until the stream has shown otherwise. */
static int32_t step_cost(const struct ctf_habits *habits, uint64_t step, unsigned bits) {
    int32_t length = bits_in(step);
    const uint32_t *steps = habits->steps + length;
    uint64_t near = 2 * others(steps[0]) + others(steps[1]) + (length > 0 ? others(steps[-1]) : 0);
    return larger(length - 1, 0) * CTF_BIT +
           points_of((uint64_t)(habits->step_count + PRIOR) * 4 * (bits + 1)) -
           points_of(near * (bits + 1) + UINT64_C(4) * PRIOR);
}

int32_t ctf_time_points(const struct ctf_habits *habits, const struct ctf_candidate *event,
                        uint64_t clock) {
    if (!event->stamp_bits || event->is_filler) {
        return 0;
    }
    uint64_t step = step_to(event, clock);
    uint64_t step_back = (0 - step) & UINT64_MAX >> (64 - event->stamp_bits);
    int32_t plain = plain_cost(event->stamp, event->stamp_bits);
    int32_t points = plain - step_cost(habits, step, event->stamp_bits);
    points = larger(points, plain - (bits_in(step_back) + 16) * CTF_BIT);
    if (event->stamp_bits == 64) {
        int32_t restart = plain - (bits_in(event->stamp) + 16) * CTF_BIT;
        points = larger(points, restart < 0 ? restart : 0);
    }
    /* Zeros give this time. */
    return larger(event->stamp == 0 && points > 0 ? 0 : points, WORST_TIME);
}

int32_t ctf_time_points_after_gap(const struct ctf_habits *habits,
                                  const struct ctf_candidate *event, uint64_t clock) {
    if (!event->stamp_bits || event->is_filler) {
        return 0;
    }
    if (event->stamp == 0) {
        return FILLER;
    }
    int32_t any_step = plain_cost(event->stamp, event->stamp_bits) -
                       (bits_in(step_to(event, clock)) + 5) * CTF_BIT;
    return larger(larger(any_step, ctf_time_points(habits, event, clock) - CTF_BIT), -4 * CTF_BIT);
}
