/* What reaches the archive: modes, dispositions, statistics, deaths and lies. */
#include <stdio.h>

#include "core/array.h"
#include "manager/tests/rig.h"

#define EACH_MODE(mode) \
    for (enum fxtmanager_mode mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_STREAMING; mode++)

static struct mock *begin_with_one(struct rig *rig, enum fxtmanager_mode mode) {
    rig_renew(rig);
    struct mock *mock = join(rig, "a");
    begin(rig, mode);
    return mock;
}

static void oneshot_keeps_the_start_and_reports_drops(void **state) {
    struct rig *rig = *state;
    mock_write(begin_with_one(rig, FXTMANAGER_ONESHOT), ONESHOT_EVENTS + 7);
    stop(rig, true);
    assert_int_equal(expect_events(rig, "a", 1, ONESHOT_EVENTS).buffer_full_events, 1);
    struct fxtmanager_stats stats = stats_of(rig, "a");
    assert_int_equal(stats.buffering_mode, FXTMANAGER_ONESHOT);
    assert_int_equal(stats.records_dropped, 7);
    assert_true(stats.percentage_durable_buffer_used == 0);
}

static void a_record_that_fits_exactly_is_kept(void **state) {
    struct rig *rig = *state;
    struct mock *mock = begin_with_one(rig, FXTMANAGER_ONESHOT);
    assert_true(mock_append(mock, (uint64_t[]){fxl_filler_header(1)}, 1));
    mock_write(mock, ONESHOT_EVENTS);
    assert_int_equal(mock->header->rolling_data_end[0], mock->header->rolling_buffer_size);
    finish(rig);
    struct tally found = expect_events(rig, "a", 1, ONESHOT_EVENTS);
    assert_int_equal(found.others + found.buffer_full_events, 0);
}

static void circular_keeps_the_end(void **state) {
    struct rig *rig = *state;
    for (uint32_t wraps = 1; wraps <= 4; wraps++) {
        mock_write(begin_with_one(rig, FXTMANAGER_CIRCULAR), wraps * HALF_EVENTS + 2);
        finish(rig);
        expect_events(rig, "a", (wraps - 1) * HALF_EVENTS + 1, wraps * HALF_EVENTS + 2);
        struct fxtmanager_stats stats = stats_of(rig, "a");
        assert_int_equal(stats.buffer_wrapped_count, wraps);
        assert_int_equal(stats.non_durable_bytes_written, (HALF_EVENTS + 2) * MOCK_EVENT_BYTES);
        assert_true(stats.percentage_durable_buffer_used == 21);
    }
}

static void streaming_interleaves_providers_and_marks_each_gap(void **state) {
    struct rig *rig = *state;
    struct mock *a = begin_with_one(rig, FXTMANAGER_STREAMING);
    struct mock *b = join(rig, "b");
    for (int i = 0; i < 3; i++) {
        mock_write(a, 5 * HALF_EVENTS);
        settle(rig);
        stream(rig, b, 100);
    }
    finish(rig);
    struct tally found = expect_events(rig, "a", 1, a->serial);
    assert_int_equal(found.declarations, 1);
    assert_int_equal(found.buffer_full_events, 3);
    assert_int_equal(expect_events(rig, "b", 1, 300).buffer_full_events, 0);
    assert_int_equal(stats_of(rig, "a").records_dropped, 15 * HALF_EVENTS - a->serial);
    assert_int_equal(stats_of(rig, "b").non_durable_bytes_written, 300 * MOCK_EVENT_BYTES);
}

enum moment {
    BEFORE_THE_REQUEST,
    REQUEST_QUEUED,
    REPLY_UNREAD,
    REPLY_READ,
    MOMENTS
};

static void a_death_at_each_moment_of_a_save(void **state) {
    struct rig *rig = *state;
    for (size_t saves = 0; saves < 3; saves++) {
        for (enum moment moment = 0; moment < MOMENTS; moment++) {
            struct mock *mock = begin_with_one(rig, FXTMANAGER_STREAMING);
            stream(rig, mock, saves * HALF_EVENTS + 1);
            mock->is_mute = moment == BEFORE_THE_REQUEST;
            mock_write(mock, HALF_EVENTS);
            if (moment >= REPLY_UNREAD) {
                serve_all(rig->manager);
            }
            if (moment == REPLY_READ) {
                mock_obey(mock);
            }
            mock_close(mock);
            settle(rig);
            expect_events(rig, "a", 1, (saves + 1) * HALF_EVENTS + 1);
            assert_string_equal(rig->faults, "");
        }
    }
}

static void dispositions(void **state) {
    struct rig *rig = *state;
    EACH_MODE(mode) {
        for (enum fxtmanager_disposition how = 0; how <= FXTMANAGER_RETAIN; how++) {
            for (int writes = 0; writes < 2; writes++) {
                struct mock *mock = begin_with_one(rig, mode);
                unsigned asked = how == 0 ? FXTMANAGER_RETAIN : how;
                char log[32];
                mock_write(mock, 5);
                stop(rig, writes);
                expect_events(rig, "a", 1, writes ? 5 : 0);
                start(rig, how);
                snprintf(log, sizeof log, "R0 I S1 P S%u ",
                         writes ? FXTMANAGER_CLEAR_ENTIRE : asked);
                assert_string_equal(mock->log, log);
                stream(rig, mock, HALF_EVENTS + 1);
                stop(rig, true);
                finish(rig);
                expect_events(rig, "a", writes || asked == FXTMANAGER_RETAIN ? 1 : 6, mock->serial);
                assert_string_equal(rig->faults, "");
            }
        }
    }
}

static void saves_count_from_0_again_after_a_clear_only(void **state) {
    struct rig *rig = *state;
    struct mock *mock = begin_with_one(rig, FXTMANAGER_STREAMING);
    for (enum fxtmanager_disposition how = FXTMANAGER_RETAIN; how > 0; how--) {
        stream(rig, mock, 3 * HALF_EVENTS + 1);
        stop(rig, false);
        start(rig, how);
        assert_int_equal(mock->saves, how == FXTMANAGER_RETAIN ? 3 : 0);
    }
    stream(rig, mock, 2 * HALF_EVENTS);
    finish(rig);
    struct tally found = tally(rig->archive.data, rig->archive.length, "a");
    assert_true(found.is_ordered);
    assert_int_equal(found.events, mock->serial - 2 - 1); /* what each clear found unsaved */
    assert_string_equal(rig->faults, "");
}

static void drops_add_up_over_runs(void **state) {
    struct rig *rig = *state;
    struct mock *mock = begin_with_one(rig, FXTMANAGER_ONESHOT);
    for (size_t drops = 1; drops <= 3; drops++) {
        mock_write(mock, ONESHOT_EVENTS + drops);
        stop(rig, true);
        start(rig, FXTMANAGER_RETAIN);
    }
    assert_int_equal(stats_of(rig, "a").records_dropped, 1 + 2 + 3);
    assert_int_equal(expect_events(rig, "a", 1, 3 * ONESHOT_EVENTS).buffer_full_events, 3);
}

enum progress {
    NOTHING_CLEARED,
    ONE_HALF_CLEARED,
    COUNT_CLEARED,
    ALL_CLEARED,
    RECORDING_AGAIN,
    RECORDING_BEFORE_OLD_RECORDS,
    STEPS
};

static void clear_partly(struct mock *mock, enum progress progress) {
    struct fxl_buffer_header *header = mock->header;
    mock->is_mute = true;
    if (progress == ONE_HALF_CLEARED) {
        header->rolling_data_end[1] = 0;
    } else if (progress == COUNT_CLEARED) {
        header->wrapped_count = 0;
    } else if (progress >= ALL_CLEARED) {
        mock_obey(mock);
        mock_write(mock, progress >= RECORDING_AGAIN ? 4 : 0);
    }
    if (progress == RECORDING_BEFORE_OLD_RECORDS) {
        header->rolling_data_end[0] += 5 * MOCK_EVENT_BYTES;
    }
}

static void a_death_during_a_clear_repeats_nothing_and_loses_nothing(void **state) {
    struct rig *rig = *state;
    EACH_MODE(mode) {
        for (enum progress progress = 0; progress < STEPS; progress++) {
            struct mock *mock = begin_with_one(rig, mode);
            mock_write(mock, HALF_EVENTS + 9);
            mock->header->num_records_dropped = 2;
            stop(rig, true);
            ok(fxtmanager_start(rig->manager, 0, NULL));
            clear_partly(mock, progress);
            mock_close(mock);
            settle(rig);
            assert_state(rig, FXTMANAGER_STARTED);
            expect_events(rig, "a", 1, mock->serial);
            assert_int_equal(stats_of(rig, "a").records_dropped, 2);
            assert_string_equal(rig->faults, "");
        }
    }
}

static void a_half_that_is_being_emptied_gives_no_false_time(void **state) {
    struct rig *rig = *state;
    struct mock *mock = begin_with_one(rig, FXTMANAGER_STREAMING);
    uint64_t *half =
        (uint64_t *)((uint8_t *)(mock->header + 1) + mock->header->durable_buffer_size);
    mock_write(mock, HALF_EVENTS + 1);
    stop(rig, true);
    mock->header->rolling_data_end[0] = HALF_EVENTS * MOCK_EVENT_BYTES;
    half[0] = 0;
    half[21] = UINT64_MAX;
    ok(fxtmanager_start(rig->manager, 0, NULL));
    clear_partly(mock, RECORDING_AGAIN);
    mock_close(mock);
    settle(rig);
    expect_events(rig, "a", 1, HALF_EVENTS + 5);
}

static void definitions_are_taken_again_after_an_entire_clear_only(void **state) {
    struct rig *rig = *state;
    for (enum fxtmanager_disposition how = FXTMANAGER_CLEAR_ENTIRE; how <= FXTMANAGER_RETAIN;
         how++) {
        struct mock *mock = begin_with_one(rig, FXTMANAGER_STREAMING);
        stream(rig, mock, HALF_EVENTS + 1);
        stop(rig, false);
        start(rig, how);
        ((char *)(mock->header + 1))[MOCK_DEFINITION_BYTES - 7] = 'o';
        mock_write(mock, 1);
        finish(rig);
        assert_true((memmem(rig->archive.data, rig->archive.length, "tock", 4) != NULL) ==
                    (how == FXTMANAGER_CLEAR_ENTIRE));
    }
}

/* Fuchsia's provider has no filler name, and publishes its ends only now and then. */
static void a_crashed_buffer_of_fuchsias_kind_is_read_past_its_ends(void **state) {
    struct rig *rig = *state;
    EACH_MODE(mode) {
        for (size_t halves = 0; halves < (mode == FXTMANAGER_STREAMING ? 4 : 2); halves++) {
            struct mock *mock = begin_with_one(rig, mode);
            struct fxl_buffer_header *header = mock->header;
            ((char *)(header + 1))[24] = 'F';
            stream(rig, mock, halves * HALF_EVENTS + 9);
            header->durable_data_end = 0;
            header->rolling_data_end[header->wrapped_count & 1] =
                mode == FXTMANAGER_STREAMING && halves > 0 ? MOCK_EVENT_BYTES : 0;
            header->wrapped_count = mode == FXTMANAGER_STREAMING ? header->wrapped_count : 0;
            mock_close(mock);
            settle(rig);
            expect_events(rig, "a", 1, mock->serial);
        }
    }
}

static bool take_output_and_write(void *rig, const uint8_t *bytes, size_t length) {
    struct mock *mock = &((struct rig *)rig)->mocks[0];
    mock_write(mock, mock->size / MOCK_EVENT_BYTES);
    return take_output(rig, bytes, length);
}

static void a_buffer_that_wraps_during_its_transfer_gives_one_moment(void **state) {
    struct rig *rig = *state;
    rig->config.buffer_bytes = 2 << 20;
    rig->config.on_output = take_output_and_write;
    begin(rig, FXTMANAGER_CIRCULAR);
    struct mock *mock = join(rig, "a");
    mock_write(mock, 50000);
    fxtmanager_free(rig->manager);
    rig->manager = NULL;
    assert_true(mock->header->wrapped_count > 4);
    expect_events(rig, "a", 1, 50000);
}

static void deferred_transfer_holds_saves_back(void **state) {
    struct rig *rig = *state;
    struct mock *mock = join(rig, "a");
    rig->config.defer_transfer = true;
    begin(rig, FXTMANAGER_STREAMING);
    stream(rig, mock, 200 * HALF_EVENTS + 1);
    stop(rig, false);
    assert_int_equal(rig->archive.length, 0);
    start(rig, FXTMANAGER_RETAIN);
    ok(fxtmanager_flush(rig->manager));
    expect_events(rig, "a", 1, 200 * HALF_EVENTS);
    stream(rig, mock, HALF_EVENTS);
    stop(rig, true);
    expect_events(rig, "a", 1, mock->serial);
    start(rig, FXTMANAGER_RETAIN);
    stream(rig, mock, 2 * HALF_EVENTS);
    expect_events(rig, "a", 1, mock->serial - 2 * HALF_EVENTS);
    finish(rig);
    expect_events(rig, "a", 1, mock->serial);
}

static void a_wrong_header_costs_only_that_providers_data(void **state) {
    struct rig *rig = *state;
    for (int lie = 0; lie < 5; lie++) {
        struct mock *liar = begin_with_one(rig, FXTMANAGER_CIRCULAR);
        struct fxl_buffer_header *header = liar->header;
        mock_write(join(rig, "b"), 5);
        mock_write(liar, 5);
        header->magic *= lie != 0;
        header->version = lie == 1;
        header->buffering_mode = lie == 2 ? FXL_MODE_STREAMING : FXL_MODE_CIRCULAR;
        header->total_size += lie == 3 ? 4096 : 0;
        header->rolling_buffer_size += lie >= 3 ? 2048 : 0;
        finish(rig);
        assert_contains(rig->faults, "a: its buffer's header is wrong");
        expect_events(rig, "a", 1, 0);
        expect_events(rig, "b", 1, 5);
    }
}

static void an_impossible_end_is_found_anew(void **state) {
    struct rig *rig = *state;
    struct mock *liar = begin_with_one(rig, FXTMANAGER_CIRCULAR);
    mock_write(liar, 5);
    liar->header->rolling_data_end[0] = UINT64_MAX - 7;
    finish(rig);
    assert_contains(rig->faults, "the end of half 0");
    expect_events(rig, "a", 1, 5);
}

static void no_provider_can_pose_as_another_or_break_the_framing(void **state) {
    const uint64_t words[] = {
        fxt_field_put(FXT_F_RECORD_SIZE, 1) | fxt_field_put(FXT_F_PROVIDER_ID, 2) |
            fxt_field_put(FXT_F_METADATA_TYPE, FXT_METADATA_PROVIDER_SECTION),
        FXT_MAGIC ^ UINT64_C(1) << 40,
        0,
        FXT_RECORD_EVENT,
        FXT_RECORD_EVENT | fxt_field_put(FXT_F_RECORD_SIZE, 4000),
        FXT_RECORD_LARGE | fxt_field_put(FXT_F_LARGE_SIZE, FXT_MAX_LARGE_RECORD_WORDS)};
    struct rig *rig = *state;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        struct mock *liar = begin_with_one(rig, FXTMANAGER_STREAMING);
        struct mock *other = join(rig, "b");
        stream(rig, other, HALF_EVENTS + 1);
        mock_write(liar, 5);
        mock_append(liar, &words[i], 1);
        stream(rig, liar, HALF_EVENTS + 5);
        finish(rig);
        assert_contains(rig->faults,
                        i < 2 ? "a: it wrote a metadata" : "a: its buffer holds bytes");
        expect_events(rig, "a", 1, liar->serial);
        expect_events(rig, "b", 1, other->serial);
    }
}

static void a_magic_as_the_kernel_provider_writes_it_is_no_fault(void **state) {
    struct rig *rig = *state;
    struct mock *kernel = begin_with_one(rig, FXTMANAGER_STREAMING);
    mock_append(kernel, (uint64_t[]){FXT_MAGIC}, 1);
    stream(rig, kernel, HALF_EVENTS + 5);
    finish(rig);
    assert_string_equal(rig->faults, "");
    expect_events(rig, "a", 1, kernel->serial);
}

static void a_buffer_of_nothing_but_rubbish_is_a_fault(void **state) {
    struct rig *rig = *state;
    mock_append(begin_with_one(rig, FXTMANAGER_CIRCULAR), (uint64_t[]){FXT_RECORD_EVENT}, 1);
    finish(rig);
    assert_contains(rig->faults, "a: its buffer holds bytes that are no records");
    expect_events(rig, "a", 1, 0);
}

static void only_a_provider_with_news_is_declared(void **state) {
    const uint64_t object[] = {FXT_RECORD_KERNEL_OBJECT | fxt_field_put(FXT_F_RECORD_SIZE, 2) |
                                   fxt_field_put(FXT_F_OBJECT_TYPE, FXT_OBJECT_PROCESS),
                               7};
    struct rig *rig = *state;
    mock_append(begin_with_one(rig, FXTMANAGER_ONESHOT), object, 2);
    struct mock *namer = join(rig, "namer");
    mock_append(namer, object, 2);
    mock_append(namer, object, 2);
    join(rig, "dropper")->header->num_records_dropped = 1;
    mock_close(join(rig, "gone"));
    stop(rig, true);
    assert_int_equal(expect_events(rig, "a", 1, 0).declarations, 0);
    assert_int_equal(expect_events(rig, "namer", 1, 0).others, 2);
    assert_int_equal(expect_events(rig, "dropper", 1, 0).buffer_full_events, 1);
    assert_non_null(stats_of(rig, "a").provider);
    assert_null(stats_of(rig, "gone").provider);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(oneshot_keeps_the_start_and_reports_drops),
        rig_test(a_record_that_fits_exactly_is_kept),
        rig_test(circular_keeps_the_end),
        rig_test(streaming_interleaves_providers_and_marks_each_gap),
        rig_test(a_death_at_each_moment_of_a_save),
        rig_test(dispositions),
        rig_test(saves_count_from_0_again_after_a_clear_only),
        rig_test(drops_add_up_over_runs),
        rig_test(a_death_during_a_clear_repeats_nothing_and_loses_nothing),
        rig_test(a_half_that_is_being_emptied_gives_no_false_time),
        rig_test(definitions_are_taken_again_after_an_entire_clear_only),
        rig_test(a_crashed_buffer_of_fuchsias_kind_is_read_past_its_ends),
        rig_test(a_buffer_that_wraps_during_its_transfer_gives_one_moment),
        rig_test(deferred_transfer_holds_saves_back),
        rig_test(a_wrong_header_costs_only_that_providers_data),
        rig_test(an_impossible_end_is_found_anew),
        rig_test(no_provider_can_pose_as_another_or_break_the_framing),
        rig_test(a_magic_as_the_kernel_provider_writes_it_is_no_fault),
        rig_test(a_buffer_of_nothing_but_rubbish_is_a_fault),
        rig_test(only_a_provider_with_news_is_declared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
