#include "cases/random.h"

#include <inttypes.h>
#include <string.h>

#include "core/random.h"

enum {
    PROVIDERS = 3
};

struct dice {
    uint64_t state;
    struct scenario *scenario;
};

static unsigned below(struct dice *dice, size_t bound) {
    return (unsigned)(fxl_random(&dice->state) % bound);
}

/* Each width is as likely as another. */
static uint64_t any_width(struct dice *dice) {
    unsigned shift = below(dice, 64);
    return fxl_random(&dice->state) >> shift;
}

static struct fxt_bytes random_text(struct dice *dice) {
    static const char *const patterns[] = {"draw", "net.read ", "\xc3\xa9t\xc3\xa9",
                                           "a\xf0\x9f\x8e\xa8", "\"q\\\n"};
    const char *pattern = patterns[below(dice, COUNT_OF(patterns))];
    size_t longest = below(dice, 8) == 0 ? 256 : 20;
    return bytes_of(repeated(dice->scenario, pattern, below(dice, longest)));
}

static struct value random_value(struct dice *dice, const struct text_key *key) {
    struct value value = {0};
    if (holds_text(key)) {
        value.bytes = random_text(dice);
    } else if (key->value == VALUE_FRAMES) {
        value.bytes = sample_frames(dice->scenario, below(dice, 40));
    } else if (holds_bytes(key)) {
        value.bytes = noise(dice->scenario, below(dice, 100));
    } else if (key->value == VALUE_DOUBLE) {
        value.number = fxl_random(&dice->state);
    } else {
        value.number = any_width(dice) & (key->value == VALUE_BOOL ? 1 : key->max);
        bool is_signed = key->value == VALUE_INT32 || key->value == VALUE_INT64;
        value.number = is_signed && below(dice, 2) ? ~value.number : value.number;
    }
    return value;
}

static void add_random_arguments(struct dice *dice, struct fxt_record *record) {
    bool counter = is_event(record, FXT_EVENT_COUNTER);
    unsigned tries = below(dice, below(dice, 4) == 0 ? FXT_MAX_ARGUMENTS : 4);
    for (unsigned i = 1; i <= tries; i++) {
        unsigned type = below(dice, FXT_ARG_BLOB + 1);
        if (declares_argument_type(dice->scenario->declaration, type) &&
            (!counter || fxl_is_numeric(type))) {
            struct fxt_argument argument = sample_argument(dice->scenario, type, i);
            set_value(&argument, value_key(&argument), random_value(dice, value_key(&argument)));
            add_argument(dice->scenario, record, argument);
        }
    }
}

bool varies_freely(const struct text_key *key) {
    static const char *const fixed[] = {
        "provider",       "ts",          "end",      "id", "koid", "pointer",
        "outgoing_state", "object_type", "blob_type"};
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (strcmp(key->name, fixed[i]) == 0) {
            return false;
        }
    }
    return true;
}

static struct fxt_record random_record(struct dice *dice, const char *type) {
    struct fxt_record record = sample(dice->scenario, type);
    const struct text_type *layout = type_named(type);
    FOR_EACH_KEY (key, layout) {
        if (!declares_key(dice->scenario->declaration, type, key->name) ||
            (is_of_process(layout) && key->value == VALUE_TID)) {
            continue;
        }
        if (key->value == VALUE_ARGUMENTS) {
            add_random_arguments(dice, &record);
        } else if (varies_freely(key) && below(dice, 2)) {
            set_value(&record, key, random_value(dice, key));
        }
    }
    return record;
}

struct plan make_plan(struct scenario *scenario, const struct test_case *test) {
    struct dice dice = {test->number, scenario};
    dice.state = fxl_random(&dice.state) ^ test->variant;
    const char *types[64];
    size_t type_count = 0;
    for (const char *const *type = record_types; *type; type++) {
        if (declares_type(scenario->declaration, *type)) {
            types[type_count++] = *type;
        }
    }
    if (type_count == 0) {
        types[type_count++] = "instant";
    }
    bool providers = below(&dice, 2) && (!scenario->for_writer ||
                                         declares_type(scenario->declaration, "provider_info"));
    struct plan plan = {.count = 1 + below(&dice, MAX_STEPS)};
    for (struct step *step = plan.steps; step < plan.steps + plan.count; step++) {
        step->record = random_record(&dice, types[below(&dice, type_count)]);
        step->encoding = scenario->for_writer ? 0 : below(&dice, INDEX_ALL + 1);
        step->provider = providers ? 1 + below(&dice, PROVIDERS) : 0;
    }
    return plan;
}

void put_plan(struct scenario *scenario, const struct plan *plan) {
    bool declared[PROVIDERS + 1] = {false};
    bool providers = false;
    for (size_t i = 0; i < plan->count; i++) {
        providers = providers || plan->steps[i].provider != 0;
    }
    for (const struct step *step = plan->steps; step < plan->steps + plan->count; step++) {
        uint32_t provider =
            providers && step == plan->steps && !step->provider ? 1 : step->provider;
        if (provider != 0 && !declared[provider]) {
            declared[provider] = true;
            put_provider(scenario, provider, FXT_DEFAULT_TICKS_PER_SECOND);
        } else if (provider != 0 && provider != scenario->provider) {
            switch_provider(scenario, provider);
        }
        scenario->encoding = step->encoding;
        put_in_context(scenario, step->record);
    }
}

static void build_random(struct scenario *scenario, const struct test_case *test) {
    struct plan plan = make_plan(scenario, test);
    put_plan(scenario, &plan);
}

static const struct family generated = {BOTH, GRADE_EXACT, build_random,
                                        "Any sequence of valid records keeps its meaning."};

bool is_random(const struct test_case *test) {
    return test->family == &generated;
}

void add_random_cases(struct catalog *catalog, uint64_t count, uint64_t seed) {
    for (unsigned i = 1; i <= count; i++) {
        add_case(catalog, CASE(generated, .number = seed, .variant = i),
                 RANDOM_GROUP "%" PRIu64 "/%u", seed, i);
    }
}
