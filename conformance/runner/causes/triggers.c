#include "runner/causes/triggers.h"

#include <string.h>

#include "core/map.h"
#include "runner/causes/traits.h"

enum {
    SHORT_LIST = 4,      /* of causes: folding it would gain little, and might hide a bug */
    MOST_SIGNS = 256,    /* later ones are not folded, which bounds time and memory */
    COVERED_PERCENT = 80 /* of a cause's cases have the trait that it is folded for */
};

/* How much a fold takes on trust. */
struct standard {
    unsigned failing_percent; /* of the cases with the trait */
    size_t fewest_causes;     /* in one fold: two may share a weak trait by chance */
    bool across_kinds;        /* a refusal may join a wrong result, and a hang a crash */
    bool by_symptom;          /* a shared field or shape will do for a trait */
};

/* Every fold by the first is kept. Those by the others are a guess that there are only a few bugs,
 * and are kept only if that explains all the failures. */
static const struct standard standards[] = {{90, 2, false, false},
                                            {90, 2, true, false},
                                            {90, 3, true, true},
                                            {50, 3, true, true},
                                            {20, 3, true, true}};

struct tally {
    struct trait trait;
    bool of_symptom;
    size_t last_case; /* counted from 1 */
    size_t passes;
    size_t failures;
    uint32_t *by_sign; /* NULL before the first failure */
};

struct folding {
    struct evidence *evidence;
    struct pool scratch;
    struct fxl_map by_address; /* of a trait's texts, which is quicker than by their content */
    struct fxl_map by_text;
    struct tally **tallies; /* in the order of first appearance */
    size_t tally_count;
    size_t sign_count; /* of those that take part */
    size_t causes;
    size_t at; /* the case being counted */
    size_t passes;
    size_t failures;
};

static void *entry(struct fxl_map *map, const void *key, size_t length) {
    return allocated(fxl_map_at_bytes(map, 0, 0, key, length));
}

static const char *spell_trait(struct pool *pool, struct trait trait) {
    return pool_format(pool, "%s%s%s%s%s", trait.record, *trait.record && *trait.field ? ", " : "",
                       trait.field, *trait.field ? ": " : "", trait.quality);
}

static struct tally *tally_of(struct folding *folding, struct trait trait) {
    struct tally **known = entry(&folding->by_address, &trait, sizeof trait);
    if (!*known) {
        const char *text = spell_trait(&folding->scratch, trait);
        *known = entry(&folding->by_text, text, strlen(text));
    }
    if (!(*known)->trait.record) {
        (*known)->trait = trait;
        folding->tallies = pool_grow(&folding->scratch, (void *)folding->tallies,
                                     folding->tally_count, sizeof(void *));
        folding->tallies[folding->tally_count++] = *known;
    }
    return *known;
}

static void count_trait(void *context, struct trait trait) {
    struct folding *folding = context;
    const struct evidence *evidence = folding->evidence;
    struct tally *tally = tally_of(folding, trait);
    if (tally->last_case == folding->at + 1) {
        return;
    }
    tally->last_case = folding->at + 1;
    if (evidence->results[folding->at].verdict != VERDICT_FAIL) {
        tally->passes++;
        return;
    }
    if (tally->failures++ == 0) {
        tally->by_sign = pool_take(&folding->scratch, folding->sign_count * sizeof *tally->by_sign);
    }
    if (evidence->sign_of[folding->at] < folding->sign_count) {
        tally->by_sign[evidence->sign_of[folding->at]]++;
    }
}

static void count_symptom(struct folding *folding, const char *part, const char *text) {
    if (text) {
        struct trait trait = {"", part, text};
        count_trait(folding, trait);
        tally_of(folding, trait)->of_symptom = true;
    }
}

/* That a reader survived a faulty trace says nothing about how it reads. */
static bool is_evidence(const struct test_case *test, const struct result *result) {
    return result->verdict == VERDICT_FAIL ||
           (result->verdict == VERDICT_PASS && test->family->grading != GRADE_SURVIVE);
}

static void count_cases(struct folding *folding) {
    const struct evidence *evidence = folding->evidence;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct test_case *test = &evidence->cases[i];
        const struct result *result = &evidence->results[i];
        if (!is_evidence(test, result)) {
            continue;
        }
        folding->at = i;
        folding->passes += result->verdict == VERDICT_PASS;
        folding->failures += result->verdict == VERDICT_FAIL;
        if (!evidence->settings->live) {
            struct scenario scenario = new_scenario(evidence->settings);
            build_case(&scenario, test);
            list_traits(&scenario, count_trait, folding);
            scenario_release(&scenario);
        }
        count_trait(folding, (struct trait){"", "requirement", test->family->requirement});
        if (result->verdict == VERDICT_FAIL) {
            count_symptom(folding, "field", result->symptom.field);
            count_symptom(folding, "symptom", result->symptom.shape);
        }
    }
}

/* Only causes of one class are folded together, and none of FAILURE_KIND_COUNT. */
static enum failure_kind class_of(const struct sign *sign, const struct standard *standard) {
    const struct symptom *symptom = &sign->example->symptom;
    if (symptom->located) {
        return FAILURE_KIND_COUNT;
    }
    if (!standard->across_kinds) {
        return symptom->kind;
    }
    return symptom->kind == FAILURE_WRONG || symptom->kind == FAILURE_REFUSAL ? FAILURE_WRONG
                                                                              : FAILURE_CRASH;
}

struct fold {
    const struct tally *tally;
    enum failure_kind class;
    size_t causes;
};

/* Marks the first sign of each cause that the trait covers. */
static void find_covered(const struct folding *folding, const struct tally *tally, bool *covered) {
    const struct sign *signs = folding->evidence->signs;
    size_t with_trait[MOST_SIGNS] = {0};
    size_t all[MOST_SIGNS] = {0};
    for (size_t i = 0; i < folding->sign_count; i++) {
        with_trait[signs[i].first_of_cause] += tally->by_sign[i];
        all[signs[i].first_of_cause] += signs[i].count;
    }
    for (size_t i = 0; i < folding->sign_count; i++) {
        covered[i] = all[i] > 0 && with_trait[i] * 100 >= all[i] * COVERED_PERCENT;
    }
}

static double failing_share(size_t failures, size_t passes) {
    return (double)failures / (double)(failures + passes);
}

static bool is_trigger(const struct folding *folding, const struct tally *tally,
                       const struct standard *standard) {
    double share = failing_share(tally->failures, tally->passes);
    /* Where many cases fail anyway, so do many with a trait that has nothing to do with it. */
    double usual = failing_share(folding->failures, folding->passes);
    return tally->failures > 0 && (standard->by_symptom || !tally->of_symptom) &&
           share * 100 >= standard->failing_percent &&
           (share >= 2 * usual || share * 100 >= standards[0].failing_percent);
}

static bool is_better(struct fold fold, struct fold best) {
    if (fold.causes != best.causes || !best.tally) {
        return fold.causes > best.causes;
    }
    return failing_share(fold.tally->failures, fold.tally->passes) >
           failing_share(best.tally->failures, best.tally->passes);
}

static struct fold best_fold(const struct folding *folding, const struct standard *standard) {
    struct fold best = {.causes = standard->fewest_causes - 1};
    for (size_t i = 0; i < folding->tally_count; i++) {
        const struct tally *tally = folding->tallies[i];
        if (!is_trigger(folding, tally, standard)) {
            continue;
        }
        bool covered[MOST_SIGNS];
        size_t causes[FAILURE_KIND_COUNT + 1] = {0};
        find_covered(folding, tally, covered);
        for (size_t sign = 0; sign < folding->sign_count; sign++) {
            causes[class_of(&folding->evidence->signs[sign], standard)] += covered[sign];
        }
        for (enum failure_kind class = 0; class < FAILURE_KIND_COUNT; class ++) {
            struct fold fold = {tally, class, causes[class]};
            best = is_better(fold, best) ? fold : best;
        }
    }
    return best;
}

static void apply(struct folding *folding, struct fold fold, const struct standard *standard,
                  struct pool *pool) {
    struct sign *signs = folding->evidence->signs;
    bool covered[MOST_SIGNS];
    size_t first = SIZE_MAX;
    find_covered(folding, fold.tally, covered);
    for (size_t i = 0; i < folding->sign_count; i++) {
        if (covered[signs[i].first_of_cause] && class_of(&signs[i], standard) == fold.class) {
            first = first == SIZE_MAX ? i : first;
            signs[i].first_of_cause = first;
            signs[i].shared = spell_trait(pool, fold.tally->trait);
        }
    }
    folding->causes -= fold.causes - 1;
}

static void fold_by(struct folding *folding, const struct standard *standard, struct pool *pool) {
    while (folding->causes > SHORT_LIST) {
        struct fold fold = best_fold(folding, standard);
        if (!fold.tally) {
            break;
        }
        apply(folding, fold, standard, pool);
    }
}

void fold_signs(struct evidence *evidence, struct pool *pool) {
    if (evidence->sign_count <= SHORT_LIST) {
        return;
    }
    struct folding folding = {.evidence = evidence,
                              .by_address = FXL_MAP_OF(void *, NULL),
                              .by_text = FXL_MAP_OF(struct tally, NULL),
                              .sign_count = evidence->sign_count < MOST_SIGNS ? evidence->sign_count
                                                                              : MOST_SIGNS,
                              .causes = evidence->sign_count};
    count_cases(&folding);
    fold_by(&folding, &standards[0], pool);
    struct sign *certain =
        pool_copy(pool, evidence->signs, evidence->sign_count * sizeof *evidence->signs);
    for (size_t i = 1; i < COUNT_OF(standards); i++) {
        fold_by(&folding, &standards[i], pool);
    }
    evidence->signs = folding.causes > SHORT_LIST ? certain : evidence->signs;
    fxl_map_free(&folding.by_address);
    fxl_map_free(&folding.by_text);
    pool_release(&folding.scratch);
}
