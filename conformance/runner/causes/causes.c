#include "runner/causes/causes.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "core/map.h"
#include "runner/causes/triggers.h"

static bool is_better_example(const struct result *result, const struct result *best) {
    return result->known != best->known ? best->known : result->input_bytes < best->input_bytes;
}

static void find_signs(struct evidence *evidence, struct pool *pool) {
    struct fxl_map numbers = FXL_MAP_OF(size_t, NULL);
    evidence->signs = pool_take(pool, evidence->count * sizeof *evidence->signs);
    evidence->sign_of = pool_take(pool, evidence->count * sizeof *evidence->sign_of);
    for (size_t i = 0; i < evidence->count; i++) {
        const struct result *result = &evidence->results[i];
        if (result->verdict != VERDICT_FAIL) {
            continue;
        }
        const char *key = result->symptom.key;
        size_t *number = allocated(fxl_map_at_bytes(&numbers, 0, 0, key, strlen(key)));
        if (*number == 0) {
            evidence->signs[evidence->sign_count] =
                (struct sign){.example = result, .first_of_cause = evidence->sign_count};
            *number = ++evidence->sign_count;
        }
        struct sign *sign = &evidence->signs[*number - 1];
        evidence->sign_of[i] = *number - 1;
        sign->example = is_better_example(result, sign->example) ? result : sign->example;
        sign->count++;
        sign->new_count += !result->known;
    }
    fxl_map_free(&numbers);
}

/* News first, then the commonest. */
static int order_signs(const void *first, const void *second) {
    const struct sign *a = *(const struct sign *const *)first;
    const struct sign *b = *(const struct sign *const *)second;
    int order = compare_numbers(b->new_count > 0, a->new_count > 0);
    order = order ? order : compare_numbers(b->count, a->count);
    return order ? order : strcmp(a->example->symptom.key, b->example->symptom.key);
}

static int order_causes(const void *first, const void *second) {
    const struct cause *a = first;
    const struct cause *b = second;
    int order = compare_numbers(example_of(a)->symptom.kind, example_of(b)->symptom.kind);
    order = order ? order : compare_numbers(b->count, a->count);
    return order ? order : strcmp(example_of(a)->symptom.key, example_of(b)->symptom.key);
}

struct causes find_causes(const struct settings *settings, struct pool *pool,
                          const struct test_case *cases, const struct result *results,
                          size_t count) {
    struct evidence evidence = {
        .settings = settings, .cases = cases, .results = results, .count = count};
    find_signs(&evidence, pool);
    fold_signs(&evidence, pool);
    struct cause *by_sign = pool_take(pool, evidence.sign_count * sizeof *by_sign);
    for (size_t i = 0; i < evidence.sign_count; i++) {
        const struct sign *sign = &evidence.signs[i];
        struct cause *cause = &by_sign[sign->first_of_cause];
        cause->signs = pool_grow(pool, (void *)cause->signs, cause->sign_count, sizeof(void *));
        cause->signs[cause->sign_count++] = sign;
        cause->new_count += sign->new_count;
        cause->shared = evidence.signs[sign->first_of_cause].shared;
    }
    for (size_t i = 0; i < count; i++) {
        if (results[i].verdict == VERDICT_FAIL) {
            struct cause *cause = &by_sign[evidence.signs[evidence.sign_of[i]].first_of_cause];
            cause->results = pool_grow(pool, (void *)cause->results, cause->count, sizeof(void *));
            cause->results[cause->count++] = &results[i];
        }
    }
    struct causes causes = {.items = by_sign};
    for (size_t i = 0; i < evidence.sign_count; i++) {
        if (by_sign[i].count > 0) {
            qsort((void *)by_sign[i].signs, by_sign[i].sign_count, sizeof(void *), order_signs);
            causes.items[causes.count++] = by_sign[i];
        }
    }
    qsort(causes.items, causes.count, sizeof *causes.items, order_causes);
    return causes;
}
