/* What an input means, and how strictly an answer to it is graded. Both follow from its bytes
 * alone, so a smaller or a stored input is graded as a new one is. */
#ifndef CONFORM_FUZZ_JUDGE_H
#define CONFORM_FUZZ_JUDGE_H

#include "fuzz/inputs/feature.h"
#include "runner/settings.h"

/* Must not move, nor outlive the input. */
struct judged {
    struct scenario scenario;
    struct test_case test;
    const char *problem; /* why it is no input, or NULL */
};

/* Release the scenario afterwards. */
void judge_input(struct judged *judged, const struct settings *settings, struct fxt_bytes input);

struct profile {
    uint64_t features;
    const char *rule; /* that of its first error, or empty; a constant */
};

struct profile profile_of(const struct settings *settings, struct fxt_bytes input);

#endif
