/* UTF-8, NUL and length, in every place that holds a string. */
#include <string.h>

#include "support/check.h"
#include "support/specimens.h"

static const char *const valid[] = {
    "\x01",         "\x7f",         "\xc2\x80",         "\xdf\xbf",
    "\xe0\xa0\x80", "\xed\x9f\xbf", "\xee\x80\x80",     "\xef\xbb\xbf",
    "\xef\xbf\xbf", "\n\x1b[2J",    "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf",
};

static const char *const invalid[] = {
    /* no character starts so */
    "\x80", "\xbf", "\xf5\x80\x80\x80", "\xf8\x88\x80\x80\x80", "\xfe", "\xff",
    /* overlong */
    "\xc0\x80", "\xc1\xbf", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf",
    /* surrogates, and past U+10FFFF */
    "\xed\xa0\x80", "\xed\xbf\xbf", "\xf4\x90\x80\x80",
    /* cut short, or broken off */
    "\xc2", "\xe2\x82", "\xf0\x9f\x98", "\xc2z", "\xe2\x82z", "\xf0\x9f\xc0\x80"};

/* Puts the text in each of the specimen's own strings in turn. `rule` is NULL for valid text. */
static void try_in_specimen(struct trace *trace, size_t index, struct fxt_string text,
                            const char *rule) {
    struct specimen specimen;
    struct fxt_string *strings[MAX_SPECIMEN_STRINGS];
    make_specimen(&specimen, index);
    size_t count = specimen_strings(&specimen, strings);
    for (size_t i = 0; i < count; i++) {
        struct fxt_string original = *strings[i];
        bool any_bytes =
            specimen.record.kind == FXT_KIND_KERNEL_OBJECT && strings[i] == &specimen.record.name;
        replace_text(strings[i], text.text, text.length);
        uint64_t record = stage_specimen(trace, &specimen);
        struct outcome outcome = run_trace(trace, (struct settings){.big_endian = i % 2 == 1});
        CHECK(&outcome, outcome.count == (rule && !any_bytes));
        CHECK(&outcome, !rule || any_bytes || finding_of(&outcome, rule, record));
        free_outcome(&outcome);
        *strings[i] = original;
    }
}

static void try_everywhere(struct trace *trace, struct fxt_string text, const char *rule) {
    for (size_t i = 0; i < SPECIMEN_COUNT; i += 2) {
        try_in_specimen(trace, i, text, rule);
    }
}

static void valid_characters_pass_everywhere(void **state) {
    for (size_t i = 0; i < COUNT_OF(valid); i++) {
        try_everywhere(*state, inline_string(valid[i]), NULL);
    }
}

static void invalid_bytes_fail_everywhere(void **state) {
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        try_everywhere(*state, inline_string(invalid[i]), "invalid-utf8");
    }
}

static void a_nul_is_a_warning_everywhere(void **state) {
    try_everywhere(*state, inline_text("\0", 1), "nul-in-string");
    try_everywhere(*state, inline_text("seven..\0", 8), "nul-in-string");
    try_everywhere(*state, inline_text("a whole\0word and more", 21), "nul-in-string");
}

static void try_at_each_position(struct trace *trace, const char *bytes, size_t size,
                                 const char *rule) {
    for (size_t at = 0; at < 40; at++) {
        char text[48];
        memset(text, 'x', sizeof text);
        memcpy(text + at, bytes, size);
        restart_trace(trace);
        uint64_t record = put_named_instant(trace, inline_text(text, at % 2 ? at + size : 45));
        struct outcome outcome = run_trace(trace, (struct settings){0});
        const struct kept_finding *finding = rule ? finding_of(&outcome, rule, record) : NULL;
        CHECK(&outcome, outcome.count == (rule != NULL));
        CHECK(&outcome, !rule || (finding && finding->offset == record + 16 + at / 8 * 8 &&
                                  finding->bad_bits >> at % 8 * 8 & 0xff));
        free_outcome(&outcome);
    }
}

static void a_fault_is_located_at_any_position(void **state) {
    try_at_each_position(*state, "\xf0\x9f\x98\x80", 4, NULL);
    try_at_each_position(*state, "\xff", 1, "invalid-utf8");
    try_at_each_position(*state, "\x80", 1, "invalid-utf8");
    try_at_each_position(*state, "\0", 1, "nul-in-string");
}

static void a_character_does_not_run_on_into_the_next_string(void **state) {
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.category = inline_string("seven..\xc3");
    event.name = inline_string("\xa9");
    uint64_t record = put_record(*state, &event);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    CHECK(&outcome, finding_of(&outcome, "invalid-utf8", record));
    free_outcome(&outcome);
}

static void a_bad_string_record_is_blamed_once_whoever_uses_it(void **state) {
    uint64_t record = put_string(*state, 9, "Linux \xe2\x82");
    put_record(*state, &(struct fxt_record){.kind = FXT_KIND_KERNEL_OBJECT,
                                            .name = indexed_string(9),
                                            .as.kernel_object = {7000, FXT_OBJECT_PROCESS}});
    put_named_instant(*state, indexed_string(9));
    EXPECT(*state, {"invalid-utf8", record});
}

static void check_any_bytes(struct trace *trace, struct specimen *specimen) {
    uint64_t record = stage_specimen(trace, specimen);
    for (uint64_t at = record; at < record_after(trace, record); at += 8) {
        if (word_at(trace, at)->role == ROLE_BINARY) {
            set_bits(trace, at, 0, 23, 0xc000ff);
        }
    }
    EXPECT_CLEAN(trace);
}

static void binary_byte_runs_hold_any_bytes(void **state) {
    for_each_clean_specimen(*state, NULL, check_any_bytes);
}

static void a_string_over_32000_bytes_is_a_warning(void **state) {
    static char text[32001];
    memset(text, 'x', sizeof text);
    for (size_t i = 0; i < SPECIMEN_COUNT; i += 2) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        enum fxt_kind kind = specimen.record.kind;
        if (kind != FXT_KIND_PROVIDER_INFO && kind != FXT_KIND_PROFILER_MODULE &&
            kind != FXT_KIND_KERNEL_OBJECT) {
            try_in_specimen(*state, i, inline_text(text, 32000), NULL);
            try_in_specimen(*state, i, inline_text(text, 32001), "long-string");
        }
    }
}

/* The runner checks each text of each finding for control characters and broken UTF-8. */
static void text_in_a_finding_is_escaped(void **state) {
    static const char *const parts[] = {
        "\x1b[2J", "\r\n", "\xc2\x9b", "\xe2\x80\xae\xe2\x80\xac", "\xe2\x82\xac", "\xff", "\x7f"};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(parts) * 4; i++) {
        char text[240];
        size_t size = strlen(parts[i / 4]);
        size_t length = i % 4;
        memset(text, 'x', length);
        for (; length + size < sizeof text; length += size) {
            memcpy(text + length, parts[i / 4], size);
        }
        struct fxt_record event = event_record(FXT_EVENT_DURATION_BEGIN, 1, 100, 0);
        event.category = event.name = inline_text(text, length);
        restart_trace(trace);
        uint64_t record =
            put_with_argument(trace, event, (struct fxt_argument){12, .name = event.name});
        struct outcome outcome = run_trace(trace, (struct settings){0});
        CHECK(&outcome, finding_of(&outcome, "unassigned-type", record));
        free_outcome(&outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(valid_characters_pass_everywhere),
        TRACE_TEST(invalid_bytes_fail_everywhere),
        TRACE_TEST(a_nul_is_a_warning_everywhere),
        TRACE_TEST(a_fault_is_located_at_any_position),
        TRACE_TEST(a_character_does_not_run_on_into_the_next_string),
        TRACE_TEST(a_bad_string_record_is_blamed_once_whoever_uses_it),
        TRACE_TEST(binary_byte_runs_hold_any_bytes),
        TRACE_TEST(a_string_over_32000_bytes_is_a_warning),
        TRACE_TEST(text_in_a_finding_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
