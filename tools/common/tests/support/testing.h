/* cmocka, after the headers that it needs. */
#ifndef TEST_SUPPORT_TESTING_H
#define TEST_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka does not declare that a failure never returns; abort tells the static analyser. */
#define require(condition, ...)    \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
            abort();               \
        }                          \
    } while (0)

#define assert_contains(text, part) \
    require(strstr(text, part) != NULL, "\"%s\" is not in:\n%s", part, text)
#define assert_lacks(text, part) \
    require(strstr(text, part) == NULL, "\"%s\" is in:\n%s", part, text)

#endif
