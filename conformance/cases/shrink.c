/* Tries one simplification at a time, and keeps each after which the case still fails. */
#include <string.h>

#include "cases/random.h"
#include "core/utf8.h"

struct shrinker {
    struct plan *plan;
    struct scenario *owner;
    fails_fn *still_fails;
    void *context;
    bool progress;
};

static bool try_plan(struct shrinker *shrinker, const struct plan *smaller) {
    if (!shrinker->still_fails(shrinker->context, smaller)) {
        return false;
    }
    *shrinker->plan = *smaller;
    shrinker->progress = true;
    return true;
}

static bool try_step(struct shrinker *shrinker, size_t at, struct step step) {
    struct plan smaller = *shrinker->plan;
    smaller.steps[at] = step;
    return try_plan(shrinker, &smaller);
}

static void drop_steps(struct shrinker *shrinker, size_t width) {
    size_t at = 0;
    while (at + width <= shrinker->plan->count && width < shrinker->plan->count) {
        struct plan smaller = *shrinker->plan;
        smaller.count -= width;
        memmove(&smaller.steps[at], &smaller.steps[at + width],
                (smaller.count - at) * sizeof *smaller.steps);
        at += try_plan(shrinker, &smaller) ? 0 : width;
    }
}

/* The step with arguments of its own, which can be changed. */
static struct step copy_step(struct shrinker *shrinker, size_t at,
                             struct fxt_argument **arguments) {
    struct step step = shrinker->plan->steps[at];
    *arguments = pool_copy(&shrinker->owner->pool, step.record.arguments,
                           step.record.argument_count * sizeof **arguments);
    step.record.arguments = *arguments;
    return step;
}

static void drop_arguments(struct shrinker *shrinker, size_t at) {
    const struct fxt_record *record = &shrinker->plan->steps[at].record;
    bool counter = is_event(record, FXT_EVENT_COUNTER);
    for (size_t i = record->argument_count; i-- > 0 && record->argument_count > counter;) {
        struct fxt_argument *arguments = NULL;
        struct step step = copy_step(shrinker, at, &arguments);
        memmove(&arguments[i], &arguments[i + 1],
                (--step.record.argument_count - i) * sizeof *arguments);
        try_step(shrinker, at, step);
    }
}

/* The simpler values, by `choice`: none, half, all but the last. False if that is no change. */
static bool simplify(void *owner, const struct text_key *key, unsigned choice) {
    struct value value = get_value(owner, key);
    if (holds_bytes(key)) {
        size_t old = value.bytes.length;
        size_t length = choice == 2 && old > 0 ? old - 1 : old / 2 * (choice == 1);
        value.bytes.length =
            holds_text(key) ? fxl_utf8_valid_prefix(value.bytes.data, length) : length;
        set_value(owner, key, value);
        return old > 0;
    }
    bool whole = key->value == VALUE_NUMBER || key->value == VALUE_WIDE ||
                 key->value == VALUE_PID || key->value == VALUE_TID;
    if (value.number <= 1 || choice > (whole ? 1 : 0)) {
        return false;
    }
    set_value(owner, key, (struct value){.number = choice == 0 ? 1 : value.number / 2});
    return true;
}

/* `argument` is its position, or -1 for a key of the record. */
static void shrink_value(struct shrinker *shrinker, size_t at, int argument,
                         const struct text_key *key) {
    for (unsigned choice = 0; choice < 3;) {
        struct fxt_argument *arguments = NULL;
        struct step step = copy_step(shrinker, at, &arguments);
        void *owner = argument < 0 ? (void *)&step.record : &arguments[argument];
        choice += !(simplify(owner, key, choice) && try_step(shrinker, at, step));
    }
}

static void shrink_step(struct shrinker *shrinker, size_t at) {
    const struct step *now = &shrinker->plan->steps[at];
    if (now->provider != 0) {
        try_step(shrinker, at, (struct step){now->record, now->encoding, 0});
    }
    for (unsigned bit = 1; bit < INDEX_ALL; bit *= 2) {
        if (now->encoding & bit) {
            try_step(shrinker, at, (struct step){now->record, now->encoding - bit, now->provider});
        }
    }
    drop_arguments(shrinker, at);
    FOR_EACH_KEY (key, fxt_text_record_type(&now->record)) {
        if (varies_freely(key)) {
            shrink_value(shrinker, at, -1, key);
        }
    }
    for (size_t i = 0; i < now->record.argument_count; i++) {
        shrink_value(shrinker, at, (int)i, value_key(&now->record.arguments[i]));
    }
}

void shrink_plan(struct plan *plan, struct scenario *owner, fails_fn *still_fails, void *context) {
    struct shrinker shrinker = {plan, owner, still_fails, context, true};
    while (shrinker.progress) {
        shrinker.progress = false;
        for (size_t width = plan->count / 2; width > 0; width /= 2) {
            drop_steps(&shrinker, width);
        }
        for (size_t at = 0; at < plan->count; at++) {
            shrink_step(&shrinker, at);
        }
    }
}
