/* Every size and length, against its content and its container. */
#include "support/check.h"
#include "support/specimens.h"

/* The record has a finding of this severity, and no other record has any. */
static void expect_blamed(const struct trace *trace, uint64_t record,
                          enum fxtlint_severity severity) {
    /* A record that is only suspect may be read with another id, and so lose its partner. */
    struct outcome outcome =
        run_trace(trace, (struct settings){.no_timeline = severity == FXTLINT_WARNING});
    CHECK(&outcome, finding_on(&outcome, record, severity));
    for (size_t i = 0; i < outcome.count; i++) {
        CHECK(&outcome, outcome.findings[i].record == record);
    }
    free_outcome(&outcome);
}

static void drop_last_word(struct trace *trace, struct specimen *specimen) {
    uint64_t record = stage_specimen(trace, specimen);
    uint64_t size = size_at(trace, record);
    if (size > 1) {
        remove_words(trace, record + WORDS(size - 1), 1);
        set_size(trace, record, size - 1);
        expect_blamed(trace, record, FXTLINT_ERROR);
    }
}

static void a_record_one_word_short_is_an_error(void **state) {
    for_each_clean_specimen(*state, NULL, drop_last_word);
}

static void keep_each_start(struct trace *trace, struct specimen *specimen) {
    uint64_t record = stage_specimen(trace, specimen);
    for (uint64_t size = size_at(trace, record) - 1; size > 0; size--) {
        remove_words(trace, record + WORDS(size), 1);
        set_size(trace, record, size);
        trace->count = (size_t)(record / 8 + size);
        put_section(trace, PROVIDER);
        put_filler(trace, 12);
        struct outcome outcome = run_trace(trace, (struct settings){.no_timeline = true});
        CHECK(&outcome, outcome.count == 1 && finding_on(&outcome, record, FXTLINT_ERROR));
        free_outcome(&outcome);
    }
}

static void a_record_that_ends_at_any_earlier_word_is_one_error(void **state) {
    for_each_clean_specimen(*state, NULL, keep_each_start);
}

static const struct fxt_bytes spare_word = {(const uint8_t *)"spare 8.", 8};

static void add_word_to_record(struct trace *trace, struct specimen *specimen) {
    const struct fxt_record *r = &specimen->record;
    specimen->record.extra = spare_word;
    uint64_t record = stage_specimen(trace, specimen);
    EXPECT(trace, {"trailing-words", record});
    expect_decoded(trace, record, r);
}

static void a_record_one_word_long_is_a_warning(void **state) {
    for_each_clean_specimen(*state, NULL, add_word_to_record);
}

static void add_word_to_arguments(struct trace *trace, struct specimen *specimen) {
    for (size_t i = 0; i < specimen->record.argument_count; i++) {
        specimen->arguments[i].extra = spare_word;
        uint64_t record = stage_specimen(trace, specimen);
        EXPECT(trace, {"trailing-words", record});
        expect_decoded(trace, record, &specimen->record);
        specimen->arguments[i].extra = (struct fxt_bytes){0};
    }
}

static void an_argument_one_word_long_is_a_warning(void **state) {
    for_each_clean_specimen(*state, NULL, add_word_to_arguments);
}

static void misstate_argument_sizes(struct trace *trace, struct specimen *specimen) {
    uint64_t record = stage_specimen(trace, specimen);
    for (uint64_t at = record; at < record_after(trace, record); at += 8) {
        if (word_at(trace, at)->role == ROLE_ARGUMENT) {
            uint64_t size = size_at(trace, at);
            const uint64_t wrong[] = {0, size - 1, size + 1, size * 8, 4095};
            for (size_t i = 0; i < COUNT_OF(wrong); i++) {
                label_trace(trace, "%s, size %d for %d", specimen->name, (int)wrong[i], (int)size);
                set_size(trace, at, wrong[i]);
                expect_blamed(trace, record, FXTLINT_ERROR);
            }
            set_size(trace, at, size);
        }
    }
}

static void a_wrong_argument_size_is_an_error(void **state) {
    for_each_clean_specimen(*state, NULL, misstate_argument_sizes);
}

static void misstate_lengths(struct trace *trace, struct specimen *specimen, int change,
                             enum fxtlint_severity severity, bool text_only) {
    uint64_t record = stage_specimen(trace, specimen);
    for (size_t i = 0; i < trace->length_count; i++) {
        struct length_field length = trace->lengths[i];
        if (!text_only || length.role == ROLE_TEXT) {
            label_trace(trace, "%s, length %zu by %d", specimen->name, i, change);
            word_at(trace, length.offset)->value += (uint64_t)change << length.low;
            expect_blamed(trace, record, severity);
            word_at(trace, length.offset)->value -= (uint64_t)change << length.low;
        }
    }
}

static void shorten_to_error(struct trace *trace, struct specimen *specimen) {
    misstate_lengths(trace, specimen, -1, FXTLINT_ERROR, false);
}

static void shorten_to_warning(struct trace *trace, struct specimen *specimen) {
    misstate_lengths(trace, specimen, -1, FXTLINT_WARNING, false);
}

static void lengthen_to_error(struct trace *trace, struct specimen *specimen) {
    misstate_lengths(trace, specimen, 1, FXTLINT_ERROR, false);
}

static void lengthen_text(struct trace *trace, struct specimen *specimen) {
    /* Binary data may end in a zero byte. */
    misstate_lengths(trace, specimen, 1, FXTLINT_WARNING, true);
}

static void a_length_one_short_leaves_a_byte_in_the_padding(void **state) {
    for_each_clean_specimen(*state, "eight...", shorten_to_error);
}

static void a_length_one_short_can_leave_a_whole_word(void **state) {
    for_each_clean_specimen(*state, "nine.....", shorten_to_warning);
}

static void a_length_one_long_can_need_another_word(void **state) {
    for_each_clean_specimen(*state, "eight...", lengthen_to_error);
}

static void a_length_one_long_can_take_in_a_nul(void **state) {
    struct trace *trace = *state;
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        if (specimen.record.kind != FXT_KIND_KERNEL_OBJECT) {
            lengthen_text(trace, &specimen);
        }
    }
}

/* The lowest bit of the field that counts arguments or frames, or 0 if there is none. */
static uint64_t count_unit(enum fxt_kind kind) {
    for (const struct fxl_part *part = fxl_kinds[kind].parts; part->type; part++) {
        if (part->type == FXL_PART_ARGUMENTS || part->type == FXL_PART_FRAMES) {
            return fxt_field_put(part->field, 1);
        }
    }
    return 0;
}

static void a_count_one_off_is_reported(void **state) {
    struct trace *trace = *state;
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        enum fxt_kind kind = specimen.record.kind;
        uint64_t record = stage_specimen(trace, &specimen);
        struct word *word = word_at(trace, kind == FXT_KIND_LARGE_BLOB ? record + 8 : record);
        if (count_unit(kind)) {
            word->value += count_unit(kind);
            expect_blamed(trace, record, FXTLINT_ERROR);
        }
        if (count_unit(kind) && (kind != FXT_KIND_EVENT || specimen.record.argument_count)) {
            word->value -= 2 * count_unit(kind);
            expect_blamed(trace, record, FXTLINT_WARNING);
        }
    }
}

/* Rounded up to whole words first, these would wrap to a length that fits. */
static void blob_lengths_near_the_top_do_not_wrap(void **state) {
    static const uint64_t lengths[] = {UINT64_MAX, UINT64_MAX - 6, UINT64_MAX - 7, UINT64_MAX - 15,
                                       BIT(63),    BIT(61),        BIT(35),        BIT(32)};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(lengths) * 2; i++) {
        struct fxt_record blob =
            blob_record(i % 2 ? FXT_KIND_LARGE_BLOB : FXT_KIND_BARE_LARGE_BLOB, "", 0);
        blob.as.blob.length = lengths[i / 2];
        restart_trace(trace);
        uint64_t record = put_record(trace, &blob);
        put_filler(trace, 12);
        EXPECT(trace, {"record-overrun", record});
    }
}

static void blob_argument_lengths_near_the_top_do_not_wrap(void **state) {
    struct trace *trace = *state;
    uint64_t record = put_with_argument(trace, event_record(FXT_EVENT_INSTANT, 1, 100, 0),
                                        (struct fxt_argument){.type = FXT_ARG_BLOB});
    put_filler(trace, 12);
    for (uint64_t length = UINT32_MAX - 8; length <= UINT32_MAX; length++) {
        set_bits(trace, record + 16, 32, 63, length);
        EXPECT(trace, {"argument-overrun", record});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_record_one_word_short_is_an_error),
        TRACE_TEST(a_record_that_ends_at_any_earlier_word_is_one_error),
        TRACE_TEST(a_record_one_word_long_is_a_warning),
        TRACE_TEST(an_argument_one_word_long_is_a_warning),
        TRACE_TEST(a_wrong_argument_size_is_an_error),
        TRACE_TEST(a_length_one_short_leaves_a_byte_in_the_padding),
        TRACE_TEST(a_length_one_short_can_leave_a_whole_word),
        TRACE_TEST(a_length_one_long_can_need_another_word),
        TRACE_TEST(a_length_one_long_can_take_in_a_nul),
        TRACE_TEST(a_count_one_off_is_reported),
        TRACE_TEST(blob_lengths_near_the_top_do_not_wrap),
        TRACE_TEST(blob_argument_lengths_near_the_top_do_not_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
