/* Built without the compression libraries. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <unistd.h>

#include "input/input.h"

/* A NULL `name` means that the bytes pass as they are. */
static void assert_named(const char *start, size_t length, const char *name) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], start, length), length);
    close(ends[1]);
    struct fxl_input *input = fxl_input_from_fd(ends[0], false);
    const uint8_t *bytes = NULL;
    size_t count = 0;
    assert_int_equal(fxl_input_read(input, &bytes, &count),
                     name != NULL ? FXL_INPUT_FAILED : FXL_INPUT_MORE);
    if (name != NULL) {
        assert_non_null(strstr(fxl_input_problem(input), name));
    }
    fxl_input_close(input);
    close(ends[0]);
}

static void names_the_missing_library(void **state) {
    (void)state;
    assert_named("\x1f\x8b\x08", 3, "no zlib");
    assert_named("\x28\xb5\x2f\xfd", 4, "no libzstd");
    assert_named("at\x10\0\0\0", 6, "no libsnappy");
}

static void names_other_containers(void **state) {
    (void)state;
    assert_named("\3757zXZ\0\0\4", 8, "an xz file");
    assert_named("BZh91AY&SY", 10, "a bzip2 file");
    assert_named("PK\3\4\24\0", 6, "a zip archive");
    assert_named("\4\"M\30d@", 6, "an lz4 file");
}

static void passes_near_misses(void **state) {
    (void)state;
    assert_named("BZh9 is text", 12, NULL);
    assert_named("PK", 2, NULL);
    assert_named("\x1f\0\0\0", 4, NULL);
    assert_named("\x10\0\4FxT\x16\0", 8, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_missing_library),
        cmocka_unit_test(names_other_containers),
        cmocka_unit_test(passes_near_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
