/* A case's fault is often in its provider's first event, which the accept path never takes. Here
 * each event comes again where it could be taken, so that no rule can be missing from that path. */
#include <glob.h>

#include <fxtlint/parser.h>

#include "core/words.h"
#include "format/layout.h"
#include "fxt/tests/support/members.h"
#include "support/files.h"

static void push(struct fxtlint_parser *parser, const void *bytes, size_t length) {
    assert_in_range(fxtlint_parser_push(parser, bytes, length), FXTLINT_OK, FXTLINT_ENOUGH);
}

/* The second time it follows a begin with its thread and names, as in a run of bare durations. */
static size_t repeat_event(uint8_t *out, const uint8_t *event, size_t size) {
    uint64_t begin = fxl_load(event, false);
    begin = fxl_with_field(begin, FXT_F_RECORD_SIZE, 2);
    begin = fxl_with_field(begin, FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN);
    begin = fxl_with_field(begin, FXT_F_EVENT_ARGUMENT_COUNT, 0);
    bool is_bare = fxt_field_get(begin, FXT_F_EVENT_THREAD) != 0 &&
                   fxt_field_get(begin, FXT_F_EVENT_CATEGORY) < FXT_INLINE_STRING &&
                   fxt_field_get(begin, FXT_F_EVENT_NAME) < FXT_INLINE_STRING;
    size_t length = size + (is_bare ? 2 * FXT_WORD_BYTES : 0);
    memcpy(out, event, size);
    fxl_store(out + size, begin, false);
    fxl_store(out + size + FXT_WORD_BYTES, 0, false);
    memcpy(out + length, event, size);
    return length + size;
}

/* Returns the new length. It stops where sizes cannot be followed. */
static size_t repeat_events(uint8_t *out, const uint8_t *trace, size_t length) {
    size_t used = 0;
    for (size_t at = 0; length - at >= FXT_WORD_BYTES;) {
        uint64_t header = fxl_load(trace + at, false);
        uint64_t size = fxl_record_words(header) * FXT_WORD_BYTES;
        if (size == 0 || size > length - at) {
            break;
        }
        memcpy(out + used, trace + at, (size_t)size);
        used += (size_t)size;
        if (fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_EVENT) {
            used += repeat_event(out + used, trace + at, (size_t)size);
        }
        at += (size_t)size;
    }
    return used;
}

static bool hash_record(void *hash, const struct fxt_record *record) {
    hash_number(hash, hash_members(record));
    return true;
}

static struct fxtlint_parser *parse(const uint8_t *trace, size_t length, bool accept_path,
                                    uint64_t *records) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, records);
    assert_non_null(parser);
    fxtlint_parser_on_record(parser, hash_record, NULL);
    fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, 1);
    fxtlint_parser_set(parser, FXTLINT_OPTION_ACCEPT_PATH, accept_path);
    for (enum fxtlint_status status = FXTLINT_AGAIN; status != FXTLINT_OK;) {
        assert_int_equal(status, FXTLINT_AGAIN);
        push(parser, trace, length);
        status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    return parser;
}

static void repeated_events_have_the_same_findings_and_records_on_both_paths(void **state) {
    (void)state;
    glob_t cases;
    assert_int_equal(glob(SOURCE_ROOT "/corpus/fxt/*.fxt", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        size_t length = 0;
        uint8_t *trace = (uint8_t *)read_file(cases.gl_pathv[i], &length);
        uint8_t *repeated = malloc(5 * length + 1);
        require(repeated != NULL, "out of memory");
        length = repeat_events(repeated, trace, length);
        uint64_t fast_records = 0;
        uint64_t reference_records = 0;
        struct fxtlint_parser *fast = parse(repeated, length, true, &fast_records);
        struct fxtlint_parser *reference = parse(repeated, length, false, &reference_records);
        require(fast_records == reference_records, "%s: the accept path gives other records",
                cases.gl_pathv[i]);
        for (size_t number = 0; fxtlint_rule_at(number); number++) {
            const struct fxtlint_rule *rule = fxtlint_rule_at(number);
            require(fxtlint_parser_finding_count(fast, rule) ==
                        fxtlint_parser_finding_count(reference, rule),
                    "%s: the accept path differs on %s", cases.gl_pathv[i], rule->id);
        }
        fxtlint_parser_free(fast);
        fxtlint_parser_free(reference);
        free(repeated);
        free(trace);
    }
    globfree(&cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_events_have_the_same_findings_and_records_on_both_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
