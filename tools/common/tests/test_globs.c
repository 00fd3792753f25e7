/* Globs against the C library's on ASCII, and on the names where that one fails. */
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "common/globs.h"
#include "core/array.h"
#include "support/testing.h"

static bool matches(const char *glob, const char *name) {
    return glob_matches(glob, name, strlen(name));
}

static void ascii_matches_as_in_the_shell(void **state) {
    (void)state;
    static const char *const parts[] = {"",     "a",     "b",           "*",    "?",
                                        "[ab]", "[!a]",  "[]a]",        "[a-]", "[0-a]",
                                        "\\*",  "[\\]]", "[[:digit:]b]"};
    static const char *const names[] = {"",  "a",  "b",  "ab", "aab", "abab",
                                        "*", "a]", "-b", "7",  "b7a"};
    const size_t count = COUNT_OF(parts);
    for (size_t i = 0; i < count * count * count; i++) {
        char glob[64];
        snprintf(glob, sizeof glob, "%s%s%s", parts[i % count], parts[i / count % count],
                 parts[i / count / count]);
        for (size_t name = 0; name < COUNT_OF(names); name++) {
            if (matches(glob, names[name]) != (fnmatch(glob, names[name], 0) == 0)) {
                fail_msg("'%s' on '%s'", glob, names[name]);
            }
        }
    }
}

static void a_character_of_several_bytes_counts_once(void **state) {
    (void)state;
    assert_true(matches("caf?", "caf\xc3\xa9"));
    assert_false(matches("caf??", "caf\xc3\xa9"));
    assert_false(matches("*[!\xc3\xa9]", "caf\xc3\xa9"));
    assert_true(matches("[\xc3\xa0-\xc3\xbf]", "\xc3\xa9"));
    assert_true(matches("??", "\xc3\xa9\xff"));
    assert_false(matches("\xc3\xa9", "\xe9"));
}

static void a_nul_does_not_end_a_name(void **state) {
    (void)state;
    assert_false(glob_matches("a", "a\0b", 3));
    assert_true(glob_matches("a?b", "a\0b", 3));
    assert_true(glob_matches("*", NULL, 0));
}

static void what_is_unfinished_stands_for_itself(void **state) {
    (void)state;
    assert_true(matches("*[a-", "x[a-"));
    assert_true(matches("?[", "x["));
    assert_true(matches("?[!]", "x[!]"));
    assert_true(matches("*\\", "x\\"));
    assert_true(matches("[unknown]", "[unknown]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ascii_matches_as_in_the_shell),
        cmocka_unit_test(a_character_of_several_bytes_counts_once),
        cmocka_unit_test(a_nul_does_not_end_a_name),
        cmocka_unit_test(what_is_unfinished_stands_for_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
