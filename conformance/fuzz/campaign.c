#include "fuzz/campaign.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/plural.h"
#include "common/system.h"
#include "core/random.h"
#include "runner/files.h"
#include "runner/jobs.h"

enum {
    INPUTS_BEFORE_LONG = 100,
    LONG_ONE_IN = 200
};

struct worker {
    struct campaign *campaign;
    struct tester tester;
    pthread_t thread;
};

static bool is_over(const struct campaign *campaign) {
    return campaign->stopped || campaign->troubled ||
           (campaign->most_inputs > 0 && campaign->started >= campaign->most_inputs) ||
           (campaign->most_ms > 0 && now_ms() - campaign->start_ms >= campaign->most_ms);
}

/* Long inputs get a third of the time. A run that is bounded by its inputs does not look at the
 * clock, so that its seed repeats it. */
static bool is_long_due(const struct campaign *campaign) {
    if (campaign->most_inputs > 0) {
        return campaign->started % LONG_ONE_IN == 0;
    }
    return campaign->started > INPUTS_BEFORE_LONG && 2 * campaign->long_ms < campaign->short_ms;
}

static bool next_recipe(struct campaign *campaign, struct recipe *recipe) {
    pthread_mutex_lock(&campaign->lock);
    bool more = !is_over(campaign);
    if (more) {
        uint64_t state = campaign->seed;
        state = fxl_random(&state) ^ ++campaign->started;
        *recipe = (struct recipe){.seed = fxl_random(&state)};
        recipe->avoided = features_to_avoid(&campaign->ledger, fxl_random(&state));
        recipe->is_long = is_long_due(campaign) && !(recipe->avoided & FEATURE(HAS_MANY_RECORDS));
        if (campaign->own_traces.count > 0) {
            const struct test_case *own =
                &campaign->own_traces.cases[fxl_random(&state) % campaign->own_traces.count];
            recipe->own_trace = (struct fxt_bytes){(const uint8_t *)own->text, (size_t)own->number};
        }
    }
    pthread_mutex_unlock(&campaign->lock);
    return more;
}

/* A signal is the user's way to end a run. */
static void note_trouble(struct campaign *campaign, const struct attempt *attempt) {
    if (attempt->error && attempt->error != EINTR && !campaign->troubled) {
        progress_clear(&campaign->progress);
        complain(PROGRAM, "cannot %s %s: %s", attempt->action, attempt->culprit,
                 strerror(attempt->error));
        campaign->troubled = true;
    }
    campaign->stopped = campaign->stopped || attempt->error;
}

static void show_progress(struct campaign *campaign) {
    uint64_t ms = now_ms() - campaign->start_ms + 1;
    size_t open = count_causes(campaign, CAUSE_OPEN);
    progress_say(&campaign->progress,
                 "%" PRIu64 " s, %" PRIu64 " inputs (%" PRIu64 " a second), %" PRIu64
                 " failed, %zu open cause%s",
                 ms / 1000, campaign->started, campaign->started * 1000 / ms,
                 campaign->totals[VERDICT_FAIL], open, plural(open));
}

static void try_recipe(struct campaign *campaign, struct tester *tester, struct recipe recipe) {
    uint64_t start_ms = now_ms();
    struct scenario owner = new_scenario(&campaign->settings);
    struct fxt_text_buffer input = {0};
    enum origin_of_input origin = generate_input(&owner, recipe, &input);
    scenario_release(&owner);
    bool graded = false;
    struct result result = try_input(tester, buffer_bytes(&input), QUICKLY, &graded);
    uint64_t ms = now_ms() - start_ms;
    enum verdict verdict = result.verdict;
    if (verdict == VERDICT_FAIL) {
        verdict = triage(campaign, tester, &input, &result, recipe.avoided);
    } else {
        pool_release(&result.pool);
    }
    free(input.data);

    pthread_mutex_lock(&campaign->lock);
    if (!tester->attempt.error || verdict == VERDICT_FAIL) {
        campaign->origins[origin]++;
        campaign->totals[verdict]++;
    }
    campaign->valid_passes += graded && verdict == VERDICT_PASS;
    *(recipe.is_long ? &campaign->long_ms : &campaign->short_ms) += ms;
    note_trouble(campaign, &tester->attempt);
    show_progress(campaign);
    pthread_mutex_unlock(&campaign->lock);
}

static void *work(void *context) {
    struct worker *worker = context;
    for (struct recipe recipe; next_recipe(worker->campaign, &recipe);) {
        try_recipe(worker->campaign, &worker->tester, recipe);
    }
    return NULL;
}

static void run_workers(struct campaign *campaign, struct worker *workers, size_t count) {
    size_t started = 0;
    int error = 0;
    while (started < count && !error) {
        workers[started].tester.is_long_lived = campaign->is_long_lived;
        error = start_worker(&workers[started].thread, work, &workers[started]);
        started += !error;
    }
    pthread_mutex_lock(&campaign->lock);
    note_trouble(campaign,
                 &(struct attempt){.action = "start", .culprit = "a thread", .error = error});
    pthread_mutex_unlock(&campaign->lock);
    while (started > 0) {
        pthread_join(workers[--started].thread, NULL);
    }
}

/* A program that is given a path, or is no adapter, cannot take many inputs. */
static bool may_live_long(const struct campaign *campaign) {
    for (char **word = campaign->settings.command; *word; word++) {
        if (strstr(*word, "{}")) {
            return false;
        }
    }
    return !campaign->fresh_only && !campaign->settings.exit_only;
}

static void search(struct campaign *campaign, struct worker *workers, size_t count) {
    struct tester *first = &workers[0].tester;
    campaign->is_long_lived =
        may_live_long(campaign) && offers_long_life(&first->long_lived, first->timeout_ms);
    first->is_long_lived = campaign->is_long_lived;
    learn_exclusions(campaign, first);
    campaign->start_ms = now_ms();
    retry_stored_causes(campaign, first);
    note_trouble(campaign, &first->attempt);
    campaign->start_ms = now_ms();
    run_workers(campaign, workers, count);
    campaign->elapsed_ms = now_ms() - campaign->start_ms;
    progress_clear(&campaign->progress);
    for (size_t i = 0; i < campaign->ledger.count && !campaign->troubled; i++) {
        const struct fuzz_cause *cause = campaign->ledger.causes[i];
        campaign->troubled =
            cause->state != CAUSE_EXCLUDED && !store_cause(&campaign->store, cause, NULL);
    }
}

bool run_campaign(struct campaign *campaign, const struct fxt_bytes *replayed,
                  struct result *result) {
    struct pool pool = {0};
    size_t count = replayed ? 1 : (size_t)campaign->settings.jobs;
    struct worker *workers = pool_take(&pool, count * sizeof *workers);
    children_begin();
    const char *folder = make_temporary_folder(&pool, PROGRAM);
    if (folder) {
        for (size_t i = 0; i < count; i++) {
            workers[i].campaign = campaign;
            tester_start(&workers[i].tester, &campaign->settings, &pool, folder, i + 1);
        }
        if (replayed) {
            *result = try_input(&workers[0].tester, *replayed, STRICTLY, NULL);
            note_trouble(campaign, &workers[0].tester.attempt);
            campaign->troubled = campaign->stopped;
        } else {
            search(campaign, workers, count);
        }
        for (size_t i = 0; i < count; i++) {
            long_lived_stop(&workers[i].tester.long_lived);
        }
        remove_folder(folder);
    }
    children_end();
    pool_release(&pool);
    return folder && !campaign->troubled;
}
