#include "check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "describe.h"

static void print_outcome(const struct outcome *outcome) {
    (void)fprintf(stderr, "%s: status %d %s, %" PRIu64 " records, %zu findings\n", outcome->label,
                  (int)outcome->status, outcome->failure, outcome->record_count, outcome->count);
    for (size_t i = 0; i < outcome->count && i < 8; i++) {
        (void)fprintf(stderr, "  %s\n", outcome->findings[i].text);
    }
}

void check_that(const struct outcome *outcome, bool holds, const char *condition, const char *file,
                int line) {
    if (!holds) {
        print_outcome(outcome);
        fail_msg("%s:%d: wanted %s", file, line, condition);
    }
}

static void expect_in(const struct outcome *outcome, const struct expected *expected,
                      const char *file, int line) {
    size_t count = 0;
    for (; expected[count].rule; count++) {
        char wanted[80];
        (void)snprintf(wanted, sizeof wanted, "%s in %" PRIu64, expected[count].rule,
                       expected[count].record);
        check_that(outcome, finding_of(outcome, expected[count].rule, expected[count].record),
                   wanted, file, line);
    }
    check_that(outcome, outcome->status == FXTLINT_OK && outcome->count == count, "nothing else",
               file, line);
}

void expect_findings(const struct trace *trace, const struct expected *expected, const char *file,
                     int line) {
    for (int way = 0; way < 5; way++) {
        struct settings settings = {.notes = true,
                                    .reference_only = way % 2 == 1,
                                    .big_endian = way / 2 == 1,
                                    .prelude = way == 4 ? SIZE_MAX : 0};
        struct outcome outcome = run_trace(trace, settings);
        expect_in(&outcome, expected, file, line);
        free_outcome(&outcome);
    }
}

void expect_decoded(const struct trace *trace, uint64_t offset, const struct fxt_record *expected) {
    char *wanted = describe_record(expected);
    for (int way = 0; way < 2; way++) {
        struct outcome outcome =
            run_trace(trace, (struct settings){.keep_records = true, .big_endian = way == 1});
        const struct kept_record *record = record_at(&outcome, offset);
        CHECK(&outcome, record && record->source.big_endian == (way == 1));
        assert_string_equal(record ? record->text : "", wanted);
        free_outcome(&outcome);
    }
    free(wanted);
}

void expect_same(const struct outcome *one, const struct outcome *other) {
    bool same = one->status == other->status && one->count == other->count &&
                one->record_count == other->record_count &&
                memcmp(one->totals, other->totals, sizeof one->totals) == 0;
    for (size_t i = 0; same && i < one->count; i++) {
        same = strcmp(one->findings[i].text, other->findings[i].text) == 0;
    }
    if (!same) {
        print_outcome(one);
    }
    CHECK(other, same);
}

void expect_same_records(const struct outcome *one, const struct outcome *other) {
    expect_same(one, other);
    assert_string_equal(one->failure, other->failure);
    CHECK(other, one->kept_count == other->kept_count);
    for (size_t i = 0; i < one->kept_count; i++) {
        assert_string_equal(one->records[i].text, other->records[i].text);
        CHECK(other, one->records[i].members == other->records[i].members);
        CHECK(other, one->records[i].findings_before == other->records[i].findings_before);
    }
}

int set_up_trace(void **state) {
    struct trace *trace = resize(NULL, sizeof *trace);
    *trace = (struct trace){0};
    restart_trace(trace);
    *state = trace;
    return 0;
}

int tear_down_trace(void **state) {
    free_trace(*state);
    free(*state);
    return 0;
}
