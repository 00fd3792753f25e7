#include "fuzz/ledger.h"

#include <string.h>

#include "core/random.h"

enum {
    UNSTEERED_ONE_IN = 8, /* a bug may need all the features of another */
    MOST_AVOIDED = 12
};

const char *const cause_state_names[CAUSE_STATES] = {"open", "accepted", "fixed", "excluded"};

void ledger_release(struct ledger *ledger) {
    for (size_t i = 0; i < ledger->count; i++) {
        pool_release(&ledger->causes[i]->result.pool);
    }
    pool_release(&ledger->pool);
}

struct fuzz_cause *add_cause(struct ledger *ledger) {
    struct fuzz_cause *cause = pool_take(&ledger->pool, sizeof *cause);
    ledger->causes =
        pool_grow(&ledger->pool, (void *)ledger->causes, ledger->count, sizeof(void *));
    ledger->causes[ledger->count++] = cause;
    cause->rule = "";
    return cause;
}

bool has_symptom(const struct fuzz_cause *cause, const char *key) {
    for (size_t i = 0; i < cause->keys.count; i++) {
        if (strcmp(cause->keys.items[i], key) == 0) {
            return true;
        }
    }
    return false;
}

void add_symptom(struct ledger *ledger, struct fuzz_cause *cause, const char *key) {
    if (!has_symptom(cause, key) && cause->keys.count < MAX_SYMPTOMS) {
        add_word(&ledger->pool, &cause->keys, pool_format(&ledger->pool, "%s", key));
    }
}

const char *deciding_rule(const struct result *result, struct profile profile) {
    bool is_told = result->symptom.located || result->symptom.kind == FAILURE_WRONG ||
                   profile.features & MISSING_SETTINGS;
    return is_told ? "" : profile.rule;
}

/* A report that names the crashing function needs nothing else to identify it. */
static bool is_explained(const struct fuzz_cause *cause, const struct result *result,
                         struct profile profile) {
    return result->symptom.located ||
           ((cause->features & ~PLAIN_FEATURES & ~profile.features) == 0 &&
            (!*cause->rule || strcmp(cause->rule, profile.rule) == 0));
}

struct fuzz_cause *explaining_cause(const struct ledger *ledger, const struct result *result,
                                    struct profile profile) {
    for (size_t i = 0; i < ledger->count; i++) {
        struct fuzz_cause *cause = ledger->causes[i];
        if (cause->state != CAUSE_FIXED && has_symptom(cause, key_of(result)) &&
            is_explained(cause, result, profile)) {
            return cause;
        }
    }
    return NULL;
}

static bool is_kindred(const struct fuzz_cause *cause, const struct result *result,
                       struct profile profile) {
    /* Whatever needs an argument has these, so they count only where there is nothing else. */
    const uint64_t weak = FEATURE(HAS_ARGUMENTS);
    uint64_t ours = cause->features & ~PLAIN_FEATURES;
    uint64_t theirs = profile.features & ~PLAIN_FEATURES;
    if (result->symptom.located) {
        return true;
    }
    if (cause->state == CAUSE_EXCLUDED) {
        return (profile.features & TYPE_FEATURES & ~cause->features) == 0;
    }
    if (strcmp(cause->rule, deciding_rule(result, profile)) != 0) {
        return false;
    }
    return *cause->rule || (ours & theirs & ~weak) || !(ours & ~weak) || !(theirs & ~weak);
}

/* A bug in a table, or in a record type's layout, spoils whichever key comes first. One that
 * depends on a value does not, so there two keys are two bugs. */
static bool has_same_trigger(const struct fuzz_cause *cause, const struct result *result,
                             struct profile profile) {
    const uint64_t of_values = ARGUMENT_FEATURES | FEATURE(HAS_ARGUMENTS) | FEATURE(HAS_EMPTY) |
                               FEATURE(HAS_LONG) | FEATURE(HAS_NON_ASCII) |
                               FEATURE(HAS_PUNCTUATION) | FEATURE(HAS_ZERO) | FEATURE(HAS_WIDE) |
                               FEATURE(HAS_DOUBT);
    uint64_t ours = cause->features & ~PLAIN_FEATURES;
    uint64_t theirs = profile.features & ~PLAIN_FEATURES;
    if (!cause->result.symptom.field || !result->symptom.field || ours == 0) {
        return false;
    }
    uint64_t shared = ours & theirs;
    /* Too many bugs need an index for that alone to explain a failure that needs more. */
    bool is_telling = shared & ~(FEATURE(HAS_INDEXED_TEXT) | FEATURE(HAS_INDEXED_THREAD));
    return !(shared & of_values) &&
           (ours == theirs || (is_telling && (shared == ours || shared == theirs)));
}

struct fuzz_cause *cause_with_symptom(const struct ledger *ledger, const struct result *result) {
    for (size_t i = 0; i < ledger->count; i++) {
        if (ledger->causes[i]->state != CAUSE_FIXED &&
            has_symptom(ledger->causes[i], key_of(result))) {
            return ledger->causes[i];
        }
    }
    return NULL;
}

struct fuzz_cause *kindred_cause(const struct ledger *ledger, const struct result *result,
                                 struct profile profile) {
    struct fuzz_cause *fixed = NULL;
    for (size_t i = 0; i < ledger->count; i++) {
        struct fuzz_cause *cause = ledger->causes[i];
        if (has_symptom(cause, key_of(result)) ? is_kindred(cause, result, profile)
                                               : has_same_trigger(cause, result, profile)) {
            if (cause->state != CAUSE_FIXED) {
                return cause;
            }
            fixed = cause;
        }
    }
    return fixed;
}

/* Mostly the feature whose absence has kept the cause away best. */
static uint64_t feature_to_avoid(const struct fuzz_cause *cause, uint64_t *seed) {
    uint64_t best = 0;
    uint64_t least = UINT64_MAX;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        if (cause->features & FEATURE(i)) {
            uint64_t weight = (uint64_t)cause->returns[i] + (PLAIN_FEATURES & FEATURE(i) ? 3 : 1);
            uint64_t score = weight * weight * (1 + fxl_random(seed) % 256);
            best = score < least ? FEATURE(i) : best;
            least = score < least ? score : least;
        }
    }
    return best;
}

uint64_t features_to_avoid(const struct ledger *ledger, uint64_t seed) {
    uint64_t avoided = 0;
    uint64_t failures = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        failures += ledger->causes[i]->count;
    }
    for (size_t i = 0; i < ledger->count; i++) {
        const struct fuzz_cause *cause = ledger->causes[i];
        /* To avoid each of many causes would leave little to try, so the common ones come first. */
        bool is_due = fxl_random(&seed) % (failures + 1) <= cause->count * MOST_AVOIDED;
        if (cause->state != CAUSE_FIXED && is_due && fxl_random(&seed) % UNSTEERED_ONE_IN != 0) {
            avoided |= feature_to_avoid(cause, &seed);
        }
    }
    return avoided;
}

enum verdict count_return(struct fuzz_cause *cause, uint64_t avoided) {
    cause->count++;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        cause->returns[i] += (avoided & FEATURE(i)) && cause->returns[i] < UINT16_MAX;
    }
    return cause->state == CAUSE_EXCLUDED ? VERDICT_UNSUPPORTED : VERDICT_FAIL;
}
