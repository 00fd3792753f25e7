#include "core/array.h"
#include "support/run.h"

static void reads_every_spelling(void **state) {
    (void)state;
    expect(RUN(.argv = STRINGS(PROBE, "a", "--count", "1", "--count=2", "-n", "3", "-n4", "-", "",
                               "--colour=blue", "--", "--count", "--")),
           0, "[a]1;2;3;4;[-][]2;[--count][--]", "");
    expect(RUN(.argv = STRINGS(PROBE, "-n18446744073709551615", "--size=7", "--size=2k",
                               "--size=3MiB", "--size=5G")),
           0, "18446744073709551615;7;2048;3145728;5368709120;", "");
}

static void says_what_is_wrong(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--cuont=1", "probe: unknown option '--cuont'; did you mean '--count'?\nTry 'probe --h"},
        {"--out", "did you mean '--output'?"},
        {"-help", "did you mean '--help'?"},
        {"--xyzzy", "unknown option '--xyzzy'\n"},
        {"-dx", "unknown option '-dx'\n"},
        {"--\033[2J", "'--\\x1b[2J'"},
        {"--count", "--count needs a value"},
        {"--discard=no", "--discard takes no value"},
        {"--count=", "a whole number"},
        {"--count=-1", "a whole number"},
        {"--count=1x", "a whole number"},
        {"--count=18446744073709551616", "a whole number"},
        {"--size=G", "a size"},
        {"--size=1.5G", "a size"},
        {"--size=1Gx", "a size"},
        {"--size=17179869184G", "a size"},
        {"--colour=pink", "--colour takes red, green or blue, not 'pink'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(RUN(.argv = STRINGS(PROBE, cases[i][0])), 2, "", cases[i][1]);
    }
}

static void aligns_the_help(void **state) {
    (void)state;
    expect(RUN(.argv = STRINGS(PROBE, "--help")), 0,
           "  -n, --count N                a number\n"
           "      --size SIZE              a size\n"
           "      --colour red|green|blue  a choice\n",
           "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling),
        cmocka_unit_test(says_what_is_wrong),
        cmocka_unit_test(aligns_the_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
