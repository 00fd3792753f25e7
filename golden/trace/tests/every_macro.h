/* Compiled as C and as C++. */
#include <fxttrace/trace.h>

static void every_dynamic_macro(const char *name) {
    FXTTRACE_DURATION_DYNAMIC("all", name, FXTTRACE_STRING("s", "text"), FXTTRACE_INT64("n", 1));
    FXTTRACE_INSTANT_DYNAMIC("all", name);
    FXTTRACE_BEGIN_DYNAMIC("all", name, FXTTRACE_BOOL("b", true));
    FXTTRACE_END_DYNAMIC("all", name);
    FXTTRACE_COUNTER_DYNAMIC("all", name, 1, FXTTRACE_INT32("n", 2));
    FXTTRACE_ASYNC_BEGIN_DYNAMIC("all", name, 5);
    FXTTRACE_ASYNC_INSTANT_DYNAMIC("all", name, 6);
    FXTTRACE_ASYNC_END_DYNAMIC("all", name, 7);
    FXTTRACE_FLOW_BEGIN_DYNAMIC("all", name, 8);
    FXTTRACE_FLOW_STEP_DYNAMIC("all", name, 9);
    FXTTRACE_FLOW_END_DYNAMIC("all", name, 10);
}

static void every_count_of_numbers(void) {
    FXTTRACE_DURATION("all", "two", FXTTRACE_INT32("a", -1), FXTTRACE_UINT64("b", 2));
    FXTTRACE_FLOW_STEP("all", "three", 3, FXTTRACE_KOID("a", 1), FXTTRACE_BOOL("b", true),
                       FXTTRACE_UINT32("c", 3));
    FXTTRACE_END("all", "four", FXTTRACE_NULL("a"), FXTTRACE_DOUBLE("b", 2.5),
                 FXTTRACE_INT64("c", -3), FXTTRACE_POINTER("d", NULL));
}

static void every_macro(void) {
    every_dynamic_macro("made");
    every_count_of_numbers();
    FXTTRACE_DURATION("all", "outer");
    {
        FXTTRACE_DURATION("all", "inner", FXTTRACE_INT32("n", -1), FXTTRACE_STRING("s", "text"));
        FXTTRACE_INSTANT("all", __func__);
    }
    FXTTRACE_BEGIN("all", "pair", FXTTRACE_NULL("none"));
    FXTTRACE_FLOW_BEGIN("all", "flow", 7);
    FXTTRACE_FLOW_STEP("all", "flow", 7);
    FXTTRACE_FLOW_END("all", "flow", 7);
    FXTTRACE_END("all", "pair");
    FXTTRACE_ASYNC_BEGIN("all", "async", UINT64_MAX);
    FXTTRACE_ASYNC_INSTANT("all", "async", UINT64_MAX);
    FXTTRACE_ASYNC_END("all", "async", UINT64_MAX);
    FXTTRACE_COUNTER("all", "counter", 3, FXTTRACE_DOUBLE("d", 0.5));
    FXTTRACE_INSTANT("all", "", FXTTRACE_INT32("a", INT32_MIN), FXTTRACE_UINT32("b", UINT32_MAX),
                     FXTTRACE_INT64("c", INT64_MIN), FXTTRACE_UINT64("d", UINT64_MAX),
                     FXTTRACE_POINTER("e", NULL), FXTTRACE_KOID("f", 9), FXTTRACE_BOOL("g", true),
                     FXTTRACE_BOOL("h", false), FXTTRACE_STRING("i", NULL),
                     FXTTRACE_STRING("j", "12345678"), FXTTRACE_NULL(""), FXTTRACE_NULL("l"),
                     FXTTRACE_NULL("m"), FXTTRACE_NULL("n"), FXTTRACE_NULL("o"));
}
