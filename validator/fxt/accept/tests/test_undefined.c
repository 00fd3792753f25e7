/* The accept path takes no reference on trust: not the first index, the last, or a neighbour of one
 * that is defined. */
#include "support/check.h"

enum {
    STRING_PLACES = 4
};

/* The accept path starts after a provider's first timed record. */
static void start_without_definitions(struct trace *trace, struct fxt_record *event) {
    restart_trace(trace);
    put_provider(trace, 2);
    put_rate(trace, GIGAHERTZ);
    *event = (struct fxt_record){FXT_KIND_EVENT, .timestamp = 100, .thread = inline_thread(1)};
    put_record(trace, event);
    put_record(trace, event);
}

static uint64_t use_string(struct trace *trace, struct fxt_record event, size_t place,
                           uint16_t index) {
    struct fxt_argument argument = {.type = FXT_ARG_STRING};
    struct fxt_string *places[STRING_PLACES] = {&event.category, &event.name, &argument.name,
                                                &argument.as.string};
    for (size_t i = 0; i < STRING_PLACES; i++) {
        *places[i] = inline_string("inline");
    }
    *places[place] = (struct fxt_string){.text = "", .ref = index};
    return put_with_argument(trace, event, argument);
}

static void an_undefined_string_is_found_in_each_place(void **state) {
    static const uint16_t pairs[][2] = {{1, 2},     {2, 1},           {255, 256},
                                        {257, 256}, {0x7ffe, 0x7fff}, {0x7fff, 0x7ffe}};
    for (size_t i = 0; i < COUNT_OF(pairs) * STRING_PLACES; i++) {
        uint16_t undefined = pairs[i / STRING_PLACES][0];
        uint16_t defined = pairs[i / STRING_PLACES][1];
        struct fxt_record event;
        start_without_definitions(*state, &event);
        label_trace(*state, "string %u in place %zu", undefined, i % STRING_PLACES);
        put_string(*state, defined, "defined");
        use_string(*state, event, i % STRING_PLACES, defined);
        uint64_t use = use_string(*state, event, i % STRING_PLACES, undefined);
        EXPECT(*state, {"undefined-string", use});
    }
}

static void an_undefined_thread_is_found_in_each_type_of_event(void **state) {
    static const uint8_t pairs[][2] = {{1, 2}, {2, 1}, {254, 255}, {255, 254}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        for (unsigned type = 0; type <= FXT_EVENT_FLOW_END; type++) {
            struct fxt_record event;
            start_without_definitions(*state, &event);
            label_trace(*state, "thread %u in type %u", pairs[i][0], type);
            put_thread(*state, pairs[i][1], inline_thread(1));
            event.thread.ref = pairs[i][1];
            put_record(*state, &event);
            event.thread.ref = pairs[i][0];
            event.as.event.type = (uint8_t)type;
            event.as.event.end = event.timestamp;
            uint64_t use = put_record(*state, &event);
            struct outcome outcome = run_trace(*state, (struct settings){0});
            CHECK(&outcome, finding_of(&outcome, "undefined-thread", use));
            free_outcome(&outcome);
        }
    }
}

/* Complete events have their names looked up once a trace defines the name of a drop report. */
static void an_empty_inline_name_is_no_index(void **state) {
    struct fxt_record event = event_record(FXT_EVENT_DURATION_COMPLETE, 1, 100, 100);
    event.name = inline_string("");
    put_string(*state, 9, "drop_stats");
    put_filler(*state, 1);
    put_record(*state, &event);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.count == 0);
    free_outcome(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(an_undefined_string_is_found_in_each_place),
        TRACE_TEST(an_undefined_thread_is_found_in_each_type_of_event),
        TRACE_TEST(an_empty_inline_name_is_no_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
