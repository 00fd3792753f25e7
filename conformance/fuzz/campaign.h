/* One run of the fuzzer. */
#ifndef CONFORM_FUZZ_CAMPAIGN_H
#define CONFORM_FUZZ_CAMPAIGN_H

#include <pthread.h>

#include "common/terminal.h"
#include "fuzz/inputs/generate.h"
#include "fuzz/store.h"

struct campaign {
    /* Set before the run. */
    struct settings settings;
    struct catalog own_traces;
    uint64_t seed;
    uint64_t most_ms;     /* 0 is no limit */
    uint64_t most_inputs; /* likewise */
    bool fresh_only;
    bool stops_at_first;

    pthread_mutex_t lock; /* for the rest */
    struct ledger ledger;
    struct store store;
    struct progress progress;
    bool is_long_lived;
    uint64_t start_ms;
    uint64_t elapsed_ms;
    uint64_t started;
    uint64_t long_ms; /* spent on long inputs, and on the others */
    uint64_t short_ms;
    uint64_t origins[ORIGIN_COUNT];
    uint64_t totals[VERDICT_COUNT];
    uint64_t valid_passes;
    uint64_t
        unconfirmed; /* failures that a fresh process, with the whole timeout, did not repeat */
    bool stopped;
    bool troubled; /* it could not go on, and has printed why */
};

/* Tries the stored causes again, then new inputs until a limit or a signal. With `replayed`, tries
 * that input alone and gives its result. False, having printed why, if the run could not be made.
 */
bool run_campaign(struct campaign *campaign, const struct fxt_bytes *replayed,
                  struct result *result);

/* triage.c: what becomes of a failure. Takes over the result, and may change the input. Returns the
 * verdict that stands. */
enum verdict triage(struct campaign *campaign, struct tester *tester, struct fxt_text_buffer *input,
                    struct result *result, uint64_t avoided);
void retry_stored_causes(struct campaign *campaign, struct tester *tester);
void learn_exclusions(struct campaign *campaign, struct tester *tester);

/* report.c */
size_t count_causes(const struct campaign *campaign, enum cause_state state);
bool has_failed(const struct campaign *campaign);
const char *replay_command(struct campaign *campaign, const char *path);
void write_fuzz_report(FILE *stream, struct campaign *campaign, enum report_format format,
                       const char *data);

#endif
