#include <glob.h>
#include <stdio.h>

#include "core/array.h"
#include "core/random.h"
#include "helpers.h"
#include "text/encode.h"
#include "text/keys.h"

#define ARCHIVES SOURCE_ROOT "/golden/archives/"

enum {
    PATH_BYTES = 4096,
    /* Of the one larger sample only the start is used, to keep the test quick with sanitizers. */
    WHOLE_SAMPLE_BYTES = 1 << 20,
    SAMPLE_START_BYTES = 64 << 10,
    DAMAGE_TRIALS = 300
};

static void assert_raw_identity(struct fxt_text_buffer trace, const char *name) {
    enum fxt_text_status status = FXT_TEXT_OK;
    struct fxt_text_buffer raw = dumped(trace, FXT_TEXT_RAW, &status);
    struct fxt_text_buffer again = encoded(raw.data, raw.length);
    assert_same(again, trace, name);
    free(again.data);
    free(raw.data);
}

static void assert_stable(struct fxt_text_buffer dump, const char *name) {
    struct fxt_text_buffer trace = encoded(dump.data, dump.length);
    struct fxt_text_buffer again = dumped(trace, FXT_TEXT_RESOLVED, NULL);
    assert_same(again, dump, name);
    free(again.data);
    free(trace.data);
}

static void for_each_file(const char *pattern, void (*check)(const char *path)) {
    glob_t found;
    require(glob(pattern, 0, NULL, &found) == 0, "nothing matches %s", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check(found.gl_pathv[i]);
    }
    globfree(&found);
}

static void check_archive(const char *path) {
    char dump_path[PATH_BYTES];
    snprintf(dump_path, sizeof dump_path, "%.*s.dump", (int)(strlen(path) - strlen(".fxt")), path);
    struct fxt_text_buffer trace = loaded(path);
    struct fxt_text_buffer expected = loaded(dump_path);
    struct fxt_text_buffer dump = dumped(trace, FXT_TEXT_RESOLVED, NULL);
    assert_same(dump, expected, dump_path);
    assert_stable(dump, path);
    assert_raw_identity(trace, path);
    free(dump.data);
    dump = dumped(trace, FXT_TEXT_RAW, NULL);
    assert_lacks((char *)dump.data, "{\"type\": \"words\"");
    assert_lacks((char *)dump.data, "{\"type\": \"bytes\"");
    free(dump.data);
    free(expected.data);
    free(trace.data);
}

static void archives_dump_as_expected_and_come_back(void **state) {
    (void)state;
    for_each_file(ARCHIVES "*.fxt", check_archive);
}

static void encodings_of_one_meaning_dump_alike(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {ARCHIVES "events-inline.dump", ARCHIVES "events-indexed.dump"},
        {ARCHIVES "arguments-inline.dump", ARCHIVES "arguments-indexed.dump"},
        {ARCHIVES "records-inline.dump", ARCHIVES "records-indexed.dump"},
        {ARCHIVES "little-endian.dump", ARCHIVES "big-endian.dump"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct fxt_text_buffer first = loaded(pairs[i][0]);
        struct fxt_text_buffer second = loaded(pairs[i][1]);
        assert_same(first, second, pairs[i][0]);
        free(first.data);
        free(second.data);
    }
}

static void assert_types_occur(const struct text_type *types, const char *text) {
    for (const struct text_type *type = types; type->name; type++) {
        char wanted[64];
        snprintf(wanted, sizeof wanted, "\"type\": \"%s\"", type->name);
        require(!(type->flags & IN_RESOLVED) || strstr(text, wanted), "no archive has %s", wanted);
    }
}

static void archives_cover_every_type(void **state) {
    (void)state;
    struct fxt_text_buffer text = loaded(ARCHIVES "big-endian.dump");
    static const char *const more[] = {ARCHIVES "unknown-types.dump", ARCHIVES "buffer-full.dump"};
    for (size_t i = 0; i < COUNT_OF(more); i++) {
        struct fxt_text_buffer next = loaded(more[i]);
        assert_true(fxt_text_append(&text, next.data, next.length));
        free(next.data);
    }
    assert_types_occur(fxt_text_line_types, (char *)text.data);
    assert_types_occur(fxt_text_argument_types, (char *)text.data);
    free(text.data);
}

static void check_stored_bytes(const char *path) {
    struct fxt_text_buffer trace = {0};
    trace.data = (uint8_t *)read_file(path, &trace.length);
    assert_raw_identity(trace, path);
    free(trace.data);
}

static void faulty_traces_come_back_from_the_raw_form(void **state) {
    (void)state;
    for_each_file(SOURCE_ROOT "/corpus/fxt/*.fxt", check_stored_bytes);
}

static void check_stable(const char *path) {
    struct fxt_text_buffer trace = loaded(path);
    struct fxt_text_buffer dump = dumped(trace, FXT_TEXT_RESOLVED, NULL);
    assert_stable(dump, path);
    free(dump.data);
    free(trace.data);
}

static void every_warning_and_note_comes_back_from_the_resolved_form(void **state) {
    (void)state;
    for_each_file(SOURCE_ROOT "/corpus/fxt/warning-*.fxt", check_stable);
    for_each_file(SOURCE_ROOT "/corpus/fxt/note-*.fxt", check_stable);
}

static void records_that_need_an_index_come_back_when_the_tables_are_full(void **state) {
    (void)state;
    struct fxt_text_buffer text = {0};
    char line[1024];
    for (unsigned i = 0; i <= FXT_MAX_STRING_INDEX / FXT_MAX_ARGUMENTS; i++) {
        int length = snprintf(line, sizeof line,
                              "{\"type\": \"instant\", \"ts\": 1, \"pid\": 1, \"tid\": %u, "
                              "\"category\": \"\", \"name\": \"\", \"args\": [",
                              i);
        for (unsigned argument = 0; argument < FXT_MAX_ARGUMENTS; argument++) {
            length += snprintf(line + length, sizeof line - (size_t)length,
                               "{\"name\": \"%u.%u\", \"type\": \"null\"}%s", i, argument,
                               argument + 1 < FXT_MAX_ARGUMENTS ? "," : "]}\n");
        }
        assert_true(fxt_text_append(&text, (const uint8_t *)line, (size_t)length));
    }
    static const char needy[] =
        "{\"type\": \"log\", \"ts\": 1, \"pid\": 2, \"tid\": 3, "
        "\"message\": {\"repeat\": \"m\", \"length\": 32744}}\n"
        "{\"type\": \"userspace_object\", \"pointer\": 1, \"pid\": 4, \"name\": \"\", "
        "\"extra\": \"0000000000000007\"}\n"
        "{\"type\": \"instant\", \"ts\": 1, \"pid\": 1, \"tid\": 0, \"category\": \"0.0\", "
        "\"name\": {\"repeat\": \"n\", \"length\": 32000}, \"args\": [{\"name\": \"0.1\", "
        "\"type\": \"string\", \"value\": {\"repeat\": \"v\", \"length\": 32000}}]}\n";
    assert_true(fxt_text_append(&text, (const uint8_t *)needy, strlen(needy)));
    struct fxt_text_buffer trace = encoded(text.data, text.length);
    struct fxt_text_buffer dump = dumped(trace, FXT_TEXT_RESOLVED, NULL);
    assert_contains((char *)dump.data, "\"pid\": \"2\", \"tid\": \"3\", \"message\": \"mmm");
    assert_contains((char *)dump.data, "\"pid\": \"4\", \"name\": \"\"");
    assert_contains((char *)dump.data, "\"tid\": \"0\", \"category\": \"0.0\", \"name\": \"nnn");
    assert_contains((char *)dump.data, "\"0.1\", \"type\": \"string\", \"value\": \"vvv");
    free(dump.data);
    free(trace.data);
    free(text.data);
}

static void check_sample(const char *path) {
    struct fxt_text_buffer trace = loaded(path);
    bool cut = trace.length > WHOLE_SAMPLE_BYTES;
    trace.length = cut ? SAMPLE_START_BYTES : trace.length;
    assert_raw_identity(trace, path);
    enum fxt_text_status status = FXT_TEXT_OK;
    struct fxt_text_buffer dump = dumped(trace, FXT_TEXT_RESOLVED, &status);
    if (status == FXT_TEXT_OK || cut) {
        assert_stable(dump, path);
    }
    free(dump.data);
    free(trace.data);
}

static void samples_come_back(void **state) {
    (void)state;
    char pattern[PATH_BYTES];
    snprintf(pattern, sizeof pattern, HAS_GZIP ? "%s/*.fxt*" : "%s/*.fxt", sample_path("fxt"));
    for_each_file(pattern, check_sample);
}

static size_t random_below(uint64_t *seed, size_t below) {
    return (size_t)(fxl_random(seed) % below);
}

static void damage(struct fxt_text_buffer *buffer, uint64_t *seed) {
    for (size_t flips = 1 + random_below(seed, 3); flips > 0; flips--) {
        size_t at = random_below(seed, buffer->length);
        buffer->data[at] ^= (uint8_t)(1U << random_below(seed, 8));
    }
    buffer->length -= random_below(seed, 4) == 0 ? random_below(seed, buffer->length) : 0;
}

static void damaged_traces_come_back_from_the_raw_form(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < DAMAGE_TRIALS; trial++) {
        struct fxt_text_buffer trace =
            loaded(trial % 2 ? ARCHIVES "big-endian.fxt" : ARCHIVES "records-inline.fxt");
        damage(&trace, &seed);
        assert_raw_identity(trace, "a damaged trace");
        enum fxt_text_status status = FXT_TEXT_OK;
        struct fxt_text_buffer text = dumped(trace, FXT_TEXT_PEOPLE, &status);
        for (size_t at = 0; at < text.length; at++) {
            assert_true(text.data[at] >= ' ' || text.data[at] == '\n');
        }
        free(text.data);
        free(trace.data);
    }
}

static void damaged_text_is_refused_or_gives_a_trace_without_errors(void **state) {
    (void)state;
    uint64_t seed = 2;
    int accepted = 0;
    for (int trial = 0; trial < DAMAGE_TRIALS; trial++) {
        struct fxt_text_buffer text = loaded(ARCHIVES "unknown-types.dump");
        struct fxt_text_buffer trace = {0};
        damage(&text, &seed);
        char failure[512];
        if (fxt_text_encode((char *)text.data, text.length, fxt_text_append, &trace, failure,
                            sizeof failure) == FXT_TEXT_OK) {
            free(dumped(trace, FXT_TEXT_RESOLVED, NULL).data);
            accepted++;
        } else {
            assert_contains(failure, "line ");
        }
        free(trace.data);
        free(text.data);
    }
    assert_true(accepted > 0);
}

/* Each is over the 1 MiB that the parser holds, and ends with the extra word 7. */
static const char *const huge_records[] = {
    "{\"type\": \"bare_large_blob\", \"category\": \"c\", \"name\": \"n\", \"payload\": "
    "{\"repeat\": \"010203\", \"length\": 1100003}, \"extra\": \"0000000000000007\"}",
    "{\"type\": \"bare_large_blob\", \"category\": \"c\", \"name\": \"n\", \"payload\": \"01\", "
    "\"extra\": {\"repeat\": \"0000000000000007\", \"length\": 1100000}}",
    "{\"type\": \"unknown\", \"header\": \"00000010002191df\", "
    "\"extra\": {\"repeat\": \"0000000000000007\", \"length\": 1100000}}",
};

static void huge_records_are_printed_in_pieces(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(huge_records); i++) {
        struct fxt_text_buffer trace = encoded(huge_records[i], strlen(huge_records[i]));
        struct fxt_text_buffer dump = dumped(trace, FXT_TEXT_RESOLVED, NULL);
        struct fxt_text_buffer again = encoded(dump.data, dump.length);
        assert_same(again, trace, "a huge record");
        assert_string_equal((char *)dump.data + dump.length - 7, "0007\"}\n");
        assert_raw_identity(trace, "a huge record");
        free(dump.data);

        enum fxt_text_status status = FXT_TEXT_OK;
        trace.length -= 100;
        dump = dumped(trace, FXT_TEXT_RESOLVED, &status);
        assert_int_equal(status, FXT_TEXT_INVALID);
        const char *ending = "\", \"incomplete\": true}\n";
        require(dump.length > strlen(ending), "no line");
        assert_string_equal((char *)dump.data + dump.length - strlen(ending), ending);
        free(dump.data);
        free(again.data);
        free(trace.data);
    }
}

static void raw_dump_keeps_more_stray_bytes_than_it_holds(void **state) {
    (void)state;
    static const char text[] = RAW_HEADER
        "{\"type\": \"magic\"}\n"
        "{\"type\": \"bytes\", \"bytes\": {\"repeat\": \"00\", \"length\": 5000000}}\n"
        "{\"type\": \"thread\", \"index\": 1, \"through\": 9, \"pid\": \"1\", \"tid\": \"2\"}";
    struct fxt_text_buffer trace = encoded(text, strlen(text));
    assert_raw_identity(trace, "a long gap");
    free(trace.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(archives_dump_as_expected_and_come_back),
        cmocka_unit_test(encodings_of_one_meaning_dump_alike),
        cmocka_unit_test(archives_cover_every_type),
        cmocka_unit_test(faulty_traces_come_back_from_the_raw_form),
        cmocka_unit_test(every_warning_and_note_comes_back_from_the_resolved_form),
        cmocka_unit_test(records_that_need_an_index_come_back_when_the_tables_are_full),
        cmocka_unit_test(samples_come_back),
        cmocka_unit_test(damaged_traces_come_back_from_the_raw_form),
        cmocka_unit_test(damaged_text_is_refused_or_gives_a_trace_without_errors),
        cmocka_unit_test(huge_records_are_printed_in_pieces),
        cmocka_unit_test(raw_dump_keeps_more_stray_bytes_than_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
