/* From a failing input to its cause: recognise it, or shrink it, confirm it and store it. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/escape.h"
#include "common/system.h"
#include "core/map.h"
#include "fuzz/campaign.h"
#include "fuzz/shrink.h"
#include "runner/grading/traces.h"

enum {
    /* Shrinking is bounded by runs, of which a large input or a hang counts as several. */
    SHRINK_RUNS = 800,
    BYTES_PER_RUN = 24 << 10,
    RUNS_PER_HANG = 30,
    OVERTIME_MS = 3000
};

struct suspect {
    struct campaign *campaign;
    struct tester *tester;
    struct result result;
    uint64_t features; /* once it may change its symptom: those that it must stay within */
    bool may_change;
    size_t runs;
};

static bool is_about_meaning(const struct result *result) {
    return result->symptom.kind == FAILURE_WRONG || result->symptom.kind == FAILURE_REFUSAL;
}

static void replace_result(struct result *result, struct result other) {
    pool_release(&result->pool);
    *result = other;
}

static bool is_out_of_time(const struct campaign *campaign, const struct tester *tester) {
    return tester->attempt.error || (campaign->most_ms > 0 && now_ms() - campaign->start_ms >
                                                                  campaign->most_ms + OVERTIME_MS);
}

static bool still_fails(void *context, struct fxt_bytes candidate, bool *spent) {
    struct suspect *suspect = context;
    const struct campaign *campaign = suspect->campaign;
    suspect->runs += candidate.length / BYTES_PER_RUN;
    *spent = suspect->runs >= SHRINK_RUNS || is_out_of_time(campaign, suspect->tester);
    if (*spent || (suspect->may_change &&
                   profile_of(&campaign->settings, candidate).features & ~suspect->features)) {
        return false;
    }
    struct result result = try_input(suspect->tester, candidate, QUICKLY, NULL);
    bool fails = result.verdict == VERDICT_FAIL;
    suspect->runs += fails && is_slow_kind(result.symptom.kind) ? RUNS_PER_HANG : 1;
    if (fails && (suspect->may_change ? is_about_meaning(&result)
                                      : strcmp(key_of(&result), key_of(&suspect->result)) == 0)) {
        replace_result(&suspect->result, result);
        return true;
    }
    pool_release(&result.pool);
    return false;
}

/* A bug that needs no feature fails nearly any input, so to come upon it says nothing of the
 * failure that was being shrunk. */
static bool is_common_failure(struct campaign *campaign, struct fxt_bytes input,
                              const struct result *result) {
    const uint64_t telling = ~(PLAIN_FEATURES | MISSING_SETTINGS);
    pthread_mutex_lock(&campaign->lock);
    const struct fuzz_cause *cause = cause_with_symptom(&campaign->ledger, result);
    bool is_common = cause && !(cause->features & telling);
    pthread_mutex_unlock(&campaign->lock);
    return is_common || !(profile_of(&campaign->settings, input).features & telling);
}

/* A bug that makes a reader lose its place shows in whatever comes next. So the smallest input of
 * one symptom is shrunk once more for any symptom, as long as it gains no feature that could be
 * another bug's. */
static void shrink_suspect(struct suspect *suspect, struct fxt_text_buffer *input) {
    struct campaign *campaign = suspect->campaign;
    const struct settings *settings = &campaign->settings;
    shrink_input(input, settings->side, still_fails, suspect);
    if (!is_about_meaning(&suspect->result) || suspect->runs >= SHRINK_RUNS) {
        return;
    }
    struct suspect freer = *suspect;
    struct fxt_text_buffer smaller = {0};
    freer.result = (struct result){0};
    freer.may_change = true;
    freer.features = profile_of(settings, buffer_bytes(input)).features;
    buffer_add(&smaller, input->data, input->length);
    shrink_input(&smaller, settings->side, still_fails, &freer);
    if (freer.result.symptom.key &&
        (!(freer.features & ~(PLAIN_FEATURES | MISSING_SETTINGS)) ||
         !is_common_failure(campaign, buffer_bytes(&smaller), &freer.result))) {
        replace_result(&suspect->result, freer.result);
        free(input->data);
        *input = smaller;
    } else {
        pool_release(&freer.result.pool);
        free(smaller.data);
    }
}

static bool confirm(struct tester *tester, const struct fxt_text_buffer *input, enum manner manner,
                    struct result *result) {
    struct result again = try_input(tester, buffer_bytes(input), manner, NULL);
    bool fails = again.verdict == VERDICT_FAIL;
    if (fails) {
        replace_result(result, again);
    } else {
        pool_release(&again.pool);
    }
    return fails;
}

/* Also true if it cannot be tried. */
static bool fails_with_settings(struct tester *tester, struct fxt_bytes input, uint64_t added,
                                const struct result *result) {
    enum side side = tester->settings.side;
    struct fxt_text_buffer completed = {0};
    add_settings(input, side, added, &completed);
    struct result other = try_input(tester, buffer_bytes(&completed), QUICKLY, NULL);
    bool fails = tester->attempt.error ||
                 (side == WRITERS && other.verdict == VERDICT_UNSUPPORTED) ||
                 (other.verdict == VERDICT_FAIL && strcmp(key_of(&other), key_of(result)) == 0);
    pool_release(&other.pool);
    free(completed.data);
    return fails;
}

/* Shrinking drops the provider and the tick rate unless the failure needs them. Whether it needs
 * their absence shows when they are put back: both first, as a reader may want both or neither. */
static struct profile profile_of_shrunk(struct tester *tester, struct fxt_bytes input,
                                        const struct result *result) {
    static const uint64_t sets[] = {MISSING_SETTINGS, FEATURE(HAS_NO_PROVIDER),
                                    FEATURE(HAS_NO_RATE)};
    struct profile profile = profile_of(&tester->settings, input);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if ((profile.features & sets[i]) == sets[i] &&
            fails_with_settings(tester, input, sets[i], result)) {
            profile.features &= ~sets[i];
        }
    }
    return profile;
}

static const char *new_id(struct ledger *ledger, const struct result *result,
                          struct profile profile) {
    const char *key = key_of(result);
    uint64_t hash =
        fxl_mix_bytes(profile.features & ~PLAIN_FEATURES, key, strlen(key), FXL_FIXED_MULTIPLIER);
    for (;; hash++) {
        const char *id = pool_format(&ledger->pool, "%s-%06" PRIx64,
                                     failure_kind_names[result->symptom.kind], hash & 0xffffff);
        size_t at = 0;
        while (at < ledger->count && strcmp(ledger->causes[at]->id, id) != 0) {
            at++;
        }
        if (at == ledger->count) {
            return id;
        }
    }
}

static void announce(struct campaign *campaign, const struct fuzz_cause *cause) {
    const char *key = cause->result.symptom.key;
    progress_clear(&campaign->progress);
    fprintf(stderr, "new cause %s: ", cause->id);
    write_terminal_text(stderr, key, strlen(key));
    fputc('\n', stderr);
}

/* With the lock held. Takes over the result if its input is stored. */
static enum verdict enter(struct campaign *campaign, const struct fxt_text_buffer *input,
                          struct result *result, struct profile profile, const char *first_key) {
    struct ledger *ledger = &campaign->ledger;
    struct fuzz_cause *cause = kindred_cause(ledger, result, profile);
    if (cause && cause->state == CAUSE_EXCLUDED) {
        cause->features &= profile.features | TYPE_FEATURES;
        return count_return(cause, 0);
    }
    bool is_news = !cause || cause->state == CAUSE_FIXED;
    if (!cause && ledger->count >= MAX_CAUSES) {
        complain(PROGRAM, "stopping at the limit of %d causes", MAX_CAUSES);
        campaign->stopped = true;
        return VERDICT_FAIL;
    }
    if (!cause) {
        const char *id = new_id(ledger, result, profile);
        cause = add_cause(ledger);
        *cause = (struct fuzz_cause){
            .id = id, .rule = deciding_rule(result, profile), .features = profile.features};
    }
    add_symptom(ledger, cause, key_of(result));
    add_symptom(ledger, cause, first_key);
    cause->features &= profile.features;
    cause->count++;
    /* Only the first input of a hang has had the whole timeout. */
    bool is_better = is_news || (input->length < cause->result.input_bytes &&
                                 result->symptom.kind != FAILURE_HANG);
    if (is_better) {
        replace_result(&cause->result, *result);
        *result = (struct result){0};
    }
    if (is_news) {
        cause->state = CAUSE_OPEN;
        cause->is_new = true;
        campaign->stopped = campaign->stopped || campaign->stops_at_first;
    }
    if (!campaign->troubled && !store_cause(&campaign->store, cause, is_better ? input : NULL)) {
        campaign->troubled = true;
    } else if (is_news) {
        announce(campaign, cause);
    }
    return VERDICT_FAIL;
}

static bool recognise(struct campaign *campaign, const struct result *result,
                      struct profile profile, uint64_t avoided, enum verdict *verdict) {
    pthread_mutex_lock(&campaign->lock);
    struct fuzz_cause *cause = explaining_cause(&campaign->ledger, result, profile);
    if (cause) {
        *verdict = count_return(cause, avoided);
    }
    pthread_mutex_unlock(&campaign->lock);
    return cause != NULL;
}

static bool is_known_kind(struct campaign *campaign, const struct result *result,
                          struct profile profile) {
    pthread_mutex_lock(&campaign->lock);
    const struct fuzz_cause *cause = kindred_cause(&campaign->ledger, result, profile);
    bool known = cause && cause->state != CAUSE_FIXED;
    pthread_mutex_unlock(&campaign->lock);
    return known;
}

/* Leaves the smallest input that a fresh process fails on, and its result. False if there is none.
 * A hang is confirmed only at the end, as that takes the whole timeout. */
static bool shrink_and_confirm(struct campaign *campaign, struct tester *tester,
                               struct fxt_text_buffer *input, struct result *result) {
    if (result->symptom.kind == FAILURE_HANG && !confirm(tester, input, QUICKLY, result)) {
        return false;
    }
    bool hangs = result->symptom.kind == FAILURE_HANG;
    if (tester->is_long_lived && !hangs && !confirm(tester, input, STRICTLY, result)) {
        return false;
    }
    struct suspect suspect = {.campaign = campaign, .tester = tester, .result = *result};
    struct fxt_text_buffer small = {0};
    suspect.result.pool = (struct pool){0}; /* it borrows the texts until it has its own */
    buffer_add(&small, input->data, input->length);
    shrink_suspect(&suspect, &small);
    bool has_shrunk = suspect.result.symptom.key != result->symptom.key;
    bool confirmed = !tester->is_long_lived && !hangs;
    if (hangs && is_known_kind(campaign, &suspect.result,
                               profile_of_shrunk(tester, buffer_bytes(&small), &suspect.result))) {
        confirmed = true;
    } else if (!confirmed && (has_shrunk || hangs)) {
        has_shrunk = confirmed = confirm(tester, &small, STRICTLY, &suspect.result);
    }
    if (has_shrunk && confirmed) {
        replace_result(result, suspect.result);
        free(input->data);
        *input = small;
        return true;
    }
    pool_release(&suspect.result.pool);
    free(small.data);
    return confirmed || !hangs;
}

enum verdict triage(struct campaign *campaign, struct tester *tester, struct fxt_text_buffer *input,
                    struct result *result, uint64_t avoided) {
    const struct settings *settings = &campaign->settings;
    enum verdict verdict = VERDICT_OBSERVED;
    struct pool pool = {0};
    if (!recognise(campaign, result, profile_of(settings, buffer_bytes(input)), avoided,
                   &verdict)) {
        const char *first_key = pool_format(&pool, "%s", key_of(result));
        bool was_about_meaning = is_about_meaning(result);
        bool confirmed = shrink_and_confirm(campaign, tester, input, result);
        struct profile profile = confirmed ? profile_of_shrunk(tester, buffer_bytes(input), result)
                                           : (struct profile){0, ""};
        if (!confirmed) {
            long_lived_stop(&tester->long_lived);
        }
        pthread_mutex_lock(&campaign->lock);
        campaign->unconfirmed += !confirmed && !tester->attempt.error;
        /* What is left of an input that was not shrunk to the end would look like news. */
        struct fuzz_cause *likely =
            is_out_of_time(campaign, tester) ? cause_with_symptom(&campaign->ledger, result) : NULL;
        if (confirmed && likely) {
            verdict = count_return(likely, 0);
        } else if (confirmed) {
            verdict =
                enter(campaign, input, result, profile,
                      was_about_meaning && is_about_meaning(result) ? first_key : key_of(result));
        }
        pthread_mutex_unlock(&campaign->lock);
    }
    pool_release(&pool);
    pool_release(&result->pool);
    return verdict;
}

static void retry_cause(struct campaign *campaign, struct tester *tester, struct fuzz_cause *cause,
                        struct fxt_bytes input) {
    struct result result = try_input(tester, input, STRICTLY, NULL);
    bool fails = result.verdict == VERDICT_FAIL;
    if (tester->attempt.error) {
        pool_release(&result.pool);
    } else if (fails && cause->state != CAUSE_FIXED && has_symptom(cause, key_of(&result))) {
        replace_result(&cause->result, result);
    } else {
        struct fxt_text_buffer copy = {0};
        /* Another failure, such as a broken build, must not undo what the user has accepted. */
        cause->state = fails && cause->state == CAUSE_ACCEPTED ? CAUSE_ACCEPTED : CAUSE_FIXED;
        if (fails) {
            buffer_add(&copy, input.data, input.length);
            triage(campaign, tester, &copy, &result, 0);
        } else {
            pool_release(&result.pool);
        }
        free(copy.data);
    }
}

void retry_stored_causes(struct campaign *campaign, struct tester *tester) {
    size_t count = campaign->ledger.count;
    for (size_t i = 0; i < count && !campaign->troubled && !tester->attempt.error; i++) {
        struct fuzz_cause *cause = campaign->ledger.causes[i];
        if (cause->state == CAUSE_EXCLUDED) {
            continue;
        }
        struct pool pool = {0};
        struct fxt_bytes input;
        const char *path = input_path_of(&campaign->store, cause);
        if (pool_read_file(&pool, path, (size_t)MAX_TRACE_MIB << 20, &input)) {
            retry_cause(campaign, tester, cause, input);
        } else {
            complain(PROGRAM, "cannot read %s: %s", path, strerror(errno));
            campaign->troubled = true;
        }
        pool_release(&pool);
    }
}

/* `unsupported` names cases, which no generated input is. So those cases are run once, and the way
 * in which each fails is what the declaration excludes. */
void learn_exclusions(struct campaign *campaign, struct tester *tester) {
    const struct settings *settings = &campaign->settings;
    struct catalog catalog = {.side = settings->side};
    struct declaration without = settings->declaration;
    without.unsupported = NULL;
    if (settings->declaration.unsupported) {
        catalog_fill(&catalog);
    }
    for (size_t i = 0; i < catalog.count && !tester->attempt.error; i++) {
        const struct test_case *test = &catalog.cases[i];
        if (!declared_exception(&settings->declaration, test->name)) {
            continue;
        }
        struct scenario scenario = {.declaration = &without,
                                    .for_writer = settings->side == WRITERS};
        struct result result = {0};
        build_case(&scenario, test);
        progress_say(&campaign->progress, "learning what the declaration excludes: %s", test->name);
        if (attempt_scenario(&tester->attempt, test, &scenario, &result) &&
            result.verdict == VERDICT_FAIL) {
            struct profile profile = profile_of(settings, buffer_bytes(&scenario.input));
            struct fuzz_cause *cause = add_cause(&campaign->ledger);
            *cause = (struct fuzz_cause){.id = "",
                                         .state = CAUSE_EXCLUDED,
                                         .rule = "",
                                         .features = profile.features & ~MISSING_SETTINGS};
            add_symptom(&campaign->ledger, cause, key_of(&result));
        }
        pool_release(&result.pool);
        scenario_release(&scenario);
    }
    pool_release(&catalog.pool);
}
