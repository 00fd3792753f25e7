/* A few seeded trials on CTF streams without packets. tools/dev damage ctf runs more. */
#include "common/tests/support/testing.h"
#include "damage/ctf/stream_trial.h"

enum {
    EVENTS = 100
};

static struct written_stream streams[LAYOUTS];

static struct stream_result judge_and_free(struct damaged *damaged,
                                           const struct written_stream *stream) {
    struct stream_result result = stream_judge(damaged, stream, NULL);
    damaged_free(damaged);
    return result;
}

static void each_harm_stays_within_the_limits(void **state) {
    (void)state;
    for (size_t i = 0; i < (size_t)LAYOUTS * STREAM_HARMS; i++) {
        struct damaged damaged;
        stream_strike(&damaged, &streams[i % LAYOUTS], i / LAYOUTS, i);
        struct stream_result result = judge_and_free(&damaged, &streams[i % LAYOUTS]);
        if (!is_within_limits(result)) {
            fail_msg("%s on %s: %zu lost, %zu invented", stream_harm_name(i / LAYOUTS),
                     layouts[i % LAYOUTS].name, result.lost, result.invented);
        }
    }
}

static void a_valid_stream_is_read_as_written(void **state) {
    (void)state;
    for (size_t i = 0; i < LAYOUTS; i++) {
        struct written_stream stream;
        stream_write(&stream, &layouts[i], 3000, i);
        struct damaged damaged;
        damaged_start(&damaged, &stream.source);
        struct stream_result result = judge_and_free(&damaged, &stream);
        assert_false(result.has_error || result.is_shifted);
        assert_int_equal(result.lost + result.invented, 0);
        stream_free(&stream);
    }
}

static void a_cut_keeps_exactly_the_whole_events(void **state) {
    (void)state;
    for (size_t i = 0; i < (size_t)LAYOUTS * 8; i++) {
        const struct written_stream *stream = &streams[i % LAYOUTS];
        size_t cut = stream->source.starts[i] + 1;
        struct damaged damaged;
        damaged_start(&damaged, &stream->source);
        damaged_remove(&damaged, cut, damaged.length - cut);
        struct stream_result result = judge_and_free(&damaged, stream);
        assert_int_equal(result.lost + result.invented, 0);
    }
}

static void the_judge_counts_events_that_are_not_those_written(void **state) {
    (void)state;
    const struct written_stream *stream = &streams[0];
    struct damaged damaged;
    damaged_start(&damaged, &stream->source);
    stream->events[10].time++;
    struct stream_result result = judge_and_free(&damaged, stream);
    stream->events[10].time--;
    assert_int_equal(result.lost, 1);
    assert_int_equal(result.invented, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_harm_stays_within_the_limits),
        cmocka_unit_test(a_valid_stream_is_read_as_written),
        cmocka_unit_test(a_cut_keeps_exactly_the_whole_events),
        cmocka_unit_test(the_judge_counts_events_that_are_not_those_written),
    };
    for (size_t i = 0; i < LAYOUTS; i++) {
        stream_write(&streams[i], &layouts[i], EVENTS, 1);
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (size_t i = 0; i < LAYOUTS; i++) {
        stream_free(&streams[i]);
    }
    return failures;
}
