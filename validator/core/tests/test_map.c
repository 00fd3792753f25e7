#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/map.h"

enum {
    WORDS = 8,
    LENGTHS = 20,
    KEYS = WORDS * WORDS * LENGTHS
};

/* Keys differ in either word, or only in how many of these zeros they have. */
static const uint8_t zeros[LENGTHS];

static size_t *find(const struct fxl_map *map, size_t key) {
    return fxl_map_find_bytes(map, key % WORDS, key / WORDS % WORDS, zeros, key / WORDS / WORDS);
}

static size_t *add(struct fxl_map *map, size_t key) {
    return fxl_map_at_bytes(map, key % WORDS, key / WORDS % WORDS, zeros, key / WORDS / WORDS);
}

static void follow_model(struct fxl_map *map) {
    size_t *model[KEYS] = {0};
    size_t count = 0;
    for (uint64_t step = 1; step < UINT64_C(10) * KEYS; step++) {
        size_t key = (size_t)(fxl_mix(0, step, FXL_FIXED_MULTIPLIER) % KEYS);
        assert_ptr_equal(find(map, key), model[key]);
        if (model[key]) {
            assert_ptr_equal(add(map, key), model[key]);
            fxl_map_remove(map, model[key]);
            model[key] = NULL;
            count--;
        } else {
            model[key] = add(map, key);
            assert_int_equal(*model[key], 0);
            *model[key] = key;
            count++;
        }
        assert_int_equal(map->count, count);
    }
    for (size_t *value = NULL; (value = fxl_map_next(map, value)); count--) {
        assert_ptr_equal(value, model[*value]);
        assert_int_equal(fxl_map_words(value).first, *value % WORDS);
        assert_int_equal(fxl_map_bytes(map, value).length, *value / WORDS / WORDS);
    }
    assert_int_equal(count, 0);
    fxl_map_free(map);
    assert_int_equal(map->count, 0);
    assert_null(fxl_map_next(map, NULL));
}

static void agrees_with_an_array(void **state) {
    (void)state;
    struct fxl_budget budget = {.limit = 1 << 20};
    struct fxl_map map = FXL_MAP_OF(size_t, &budget);
    follow_model(&map);
    assert_int_equal(budget.used, 0);

    struct fxl_arena arena = {.budget = &budget};
    map.arena = &arena;
    follow_model(&map);
    fxl_arena_free(&arena);
    assert_int_equal(budget.used, 0);
}

static void keeps_its_entries_at_the_limit(void **state) {
    (void)state;
    for (uint64_t limit = 0; limit < 5000; limit += 37) {
        struct fxl_budget budget = {.limit = limit};
        struct fxl_map map = FXL_MAP_OF(size_t, &budget);
        size_t added = 0;
        while (add(&map, added)) {
            added++;
        }
        assert_true(budget.exceeded && budget.used <= limit);
        assert_null(find(&map, added));
        while (added-- > 0) {
            assert_non_null(add(&map, added));
        }
        fxl_map_free(&map);
        assert_int_equal(budget.used, 0);
    }
}

/* With one multiplication for each word, these bits would cancel under every multiplier. */
static void a_flipped_top_bit_cannot_be_cancelled(void **state) {
    (void)state;
    const uint8_t flipped[16] = {[7] = 0x80, [11] = 0x80, [15] = 0x80};
    assert_int_not_equal(fxl_mix_bytes(0, zeros, sizeof flipped, FXL_FIXED_MULTIPLIER),
                         fxl_mix_bytes(0, flipped, sizeof flipped, FXL_FIXED_MULTIPLIER));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_an_array),
        cmocka_unit_test(keeps_its_entries_at_the_limit),
        cmocka_unit_test(a_flipped_top_bit_cannot_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
