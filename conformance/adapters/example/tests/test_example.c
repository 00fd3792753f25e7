/* Holds docs/conformance.md to the example that it walks through. */
#include "support/files.h"
#include "support/run.h"

#define EXAMPLE ROOT "/conformance/adapters/example/"

static const char adapter[] = EXAMPLE "adapter.py";
static const char declaration[] = EXAMPLE "reader.json";

static void assert_in_manual(const char *text) {
    char *page = read_file(ROOT "/docs/conformance.md", NULL);
    assert_contains(page, text);
    free(page);
}

static void the_manual_shows_the_files_as_they_are(void **state) {
    (void)state;
    for (const char *const *path = STRINGS(adapter, declaration); *path != NULL; path++) {
        char *text = read_file(*path, NULL);
        assert_in_manual(text);
        free(text);
    }
}

static void finds_the_bug_that_the_manual_shows(void **state) {
    (void)state;
    static const char found[] = "record 2 (instant), name: expected \"string 1\", got \"string 2\"";
    struct run run =
        RUN(.argv = STRINGS(FXTCONFORM, "reader", "--declare", declaration, "--case", "basic",
                            "--case", "table/string/per-provider", "--", PYTHON, "-B", adapter));
    assert_contains(run.out, "1 passed, 1 failed");
    expect(run, 1, found, "");
    assert_in_manual(found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_shows_the_files_as_they_are),
        cmocka_unit_test(finds_the_bug_that_the_manual_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
