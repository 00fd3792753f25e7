/* The causes that are known: which of them a failure belongs to, and how to avoid them. */
#ifndef CONFORM_FUZZ_LEDGER_H
#define CONFORM_FUZZ_LEDGER_H

#include "fuzz/trial.h"

enum {
    MAX_CAUSES = 1000,
    MAX_SYMPTOMS = 64
};

enum cause_state {
    CAUSE_OPEN,
    CAUSE_ACCEPTED,
    CAUSE_FIXED,
    CAUSE_EXCLUDED, /* a case that the declaration calls unsupported fails in this way */
    CAUSE_STATES
};

extern const char *const cause_state_names[CAUSE_STATES];

struct fuzz_cause {
    const char *id;
    enum cause_state state;
    struct words keys; /* its symptoms; the first is the earliest */
    const char *rule;  /* the error in the input that a crash or hang depends on, or empty */
    uint64_t features; /* those that all its shrunk inputs have */
    uint64_t count;    /* of failing inputs, in all runs */
    bool is_new;
    struct result result;            /* of its input, in this run */
    uint32_t returns[FEATURE_COUNT]; /* how often it came although that feature was avoided */
};

struct ledger {
    struct pool pool;
    struct fuzz_cause **causes;
    size_t count;
};

void ledger_release(struct ledger *ledger);
struct fuzz_cause *add_cause(struct ledger *ledger);
bool has_symptom(const struct fuzz_cause *cause, const char *key);
void add_symptom(struct ledger *ledger, struct fuzz_cause *cause, const char *key);

/* What of a shrunk input's profile tells this failure's cause from others. */
const char *deciding_rule(const struct result *result, struct profile profile);

/* For an input as it was generated: a cause that is not fixed, and that explains it; or NULL. */
struct fuzz_cause *explaining_cause(const struct ledger *ledger, const struct result *result,
                                    struct profile profile);

/* For a shrunk input: the cause with its symptom and something of its features; or NULL. */
struct fuzz_cause *kindred_cause(const struct ledger *ledger, const struct result *result,
                                 struct profile profile);

/* For an input that there was no time to shrink. */
struct fuzz_cause *cause_with_symptom(const struct ledger *ledger, const struct result *result);

/* Features without which the known causes are unlikely to come up. */
uint64_t features_to_avoid(const struct ledger *ledger, uint64_t seed);

/* Returns the verdict on the input. */
enum verdict count_return(struct fuzz_cause *cause, uint64_t avoided);

#endif
