/* What is too large for a case in the corpus. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "apitrace/reader.h"

/* Tags are in octal, as hexadecimal escapes would run into the letters after them. */
#define ADD(stream, literal) add(stream, literal, sizeof(literal) - 1)
#define HEADER "\6\6\0"
#define ENTER_WITH_ARGUMENT "\0\0\1\1f\1\1a\1\0"
#define END_AND_LEAVE "\0\1\0\0"

struct stream {
    uint8_t bytes[4 << 20];
    size_t length;
    size_t at;
    size_t repeat_at; /* the MiB from here comes `repeats` more times */
    uint64_t repeats;
    enum fxl_input_status ending;
    uint64_t memory;
    struct apitrace_part last_part;
    uint64_t last_number;
    uint64_t last_offset;
};

static int set_up(void **state) {
    static struct stream stream;
    memset(&stream, 0, sizeof stream);
    stream.ending = FXL_INPUT_END;
    *state = &stream;
    return 0;
}

static void add(struct stream *stream, const char *bytes, size_t length) {
    assert_true(length <= sizeof stream->bytes - stream->length);
    memcpy(stream->bytes + stream->length, bytes, length);
    stream->length += length;
}

static void add_varint(struct stream *stream, uint64_t number) {
    do {
        add(stream, &(char){(char)((number & 0x7f) | (number > 0x7f ? 0x80 : 0))}, 1);
        number >>= 7;
    } while (number > 0);
}

static enum fxl_input_status read_piece(void *context, const uint8_t **bytes, size_t *length,
                                        const char **problem) {
    struct stream *stream = context;
    *problem = "the disk is gone";
    *bytes = stream->bytes + stream->at;
    *length = (stream->at < stream->repeat_at ? stream->repeat_at : stream->length) - stream->at;
    if (stream->at == stream->repeat_at && stream->repeats > 0) {
        stream->repeats--;
        *length = 1 << 20;
        return FXL_INPUT_MORE;
    }
    stream->at += *length;
    return *length > 0 ? FXL_INPUT_MORE : stream->ending;
}

static bool on_call(void *context, const struct apitrace_call *call) {
    struct stream *stream = context;
    if (call->part_count > 0) {
        stream->last_part = call->parts[0];
        stream->last_number = call->values[call->parts[0].first].number;
    }
    return true;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    ((struct stream *)context)->last_offset = finding->offset;
    return true;
}

static struct apitrace_result run(struct stream *stream) {
    struct apitrace_result result;
    stream->at = 0;
    fxl_apitrace_read(&(struct apitrace_setup){.read = read_piece,
                                               .on_finding = on_finding,
                                               .on_call = on_call,
                                               .context = stream,
                                               .memory = stream->memory},
                      &result);
    return result;
}

/* With a NULL `failure` the stream must be sound. Empties it. */
static void expect(struct stream *stream, uint64_t calls, const char *failure) {
    struct apitrace_result result = run(stream);
    assert_int_equal(result.status, failure ? FXTLINT_LIMIT : FXTLINT_OK);
    assert_non_null(strstr(result.failure, failure ? failure : ""));
    assert_true(failure ? result.calls < calls || calls == 0 : result.calls == calls);
    for (size_t i = 0; i < APITRACE_RULE_COUNT; i++) {
        assert_int_equal(result.counts[i], 0);
    }
    stream->length = 0;
}

static void nesting(void **state) {
    struct stream *stream = *state;
    for (unsigned past = 0; past < 2; past++) {
        ADD(stream, HEADER ENTER_WITH_ARGUMENT);
        for (unsigned i = 0; i < APITRACE_MOST_LEVELS + past; i++) {
            ADD(stream, "\13\1");
        }
        ADD(stream, "\0" END_AND_LEAVE);
        expect(stream, 1,
               past ? "call 0: f: there are more levels of nesting than the limit of 64" : NULL);
    }
}

static void entries_of_a_signature(void **state) {
    struct stream *stream = *state;
    for (unsigned past = 0; past < 2; past++) {
        ADD(stream, HEADER "\0\0\1\1f");
        add_varint(stream, APITRACE_MOST_ENTRIES + past);
        for (unsigned i = 0; i < APITRACE_MOST_ENTRIES + past; i++) {
            ADD(stream, "\1a");
        }
        ADD(stream, END_AND_LEAVE);
        expect(stream, 1, past ? "entries in a signature than the limit of 65536" : NULL);
    }
}

static void flags_of_a_bitmask(void **state) {
    struct stream *stream = *state;
    for (unsigned past = 0; past < 2; past++) {
        ADD(stream, HEADER ENTER_WITH_ARGUMENT "\12\0");
        add_varint(stream, APITRACE_MOST_FLAGS + past);
        for (unsigned i = 0; i < APITRACE_MOST_FLAGS + past; i++) {
            ADD(stream, "\1A\1");
        }
        ADD(stream, "\1" END_AND_LEAVE);
        expect(stream, 1, past ? "flags in a bitmask than the limit of 1024" : NULL);
    }
}

static void properties(void **state) {
    struct stream *stream = *state;
    for (unsigned past = 0; past < 2; past++) {
        ADD(stream, "\6\6");
        for (unsigned i = 0; i < APITRACE_MOST_PROPERTIES + past; i++) {
            char property[16];
            snprintf(property, sizeof property, "\3%03u", i);
            add(stream, property, strlen(property) + 1);
        }
        ADD(stream, "\0");
        expect(stream, 0, past ? "properties than the limit of 256" : NULL);
    }
}

/* Searching or moving the open calls at each leave would take minutes here. */
static void many_open_calls_leave_oldest_first(void **state) {
    struct stream *stream = *state;
    const unsigned calls = 300000;
    for (unsigned limited = 0; limited < 2; limited++) {
        ADD(stream, HEADER "\0\0\1\1f\0\0");
        for (unsigned i = 1; i < calls; i++) {
            ADD(stream, "\0\0\1\0");
        }
        for (unsigned i = 0; i < calls; i++) {
            ADD(stream, "\1");
            add_varint(stream, i);
            ADD(stream, "\0");
        }
        stream->memory = limited ? 1 << 20 : 0;
        expect(stream, calls, limited ? "memory limit of 1 MiB" : NULL);
    }
}

static void a_blob_past_4_gib_is_not_held(void **state) {
    struct stream *stream = *state;
    const uint64_t size = UINT64_C(5) << 30;
    ADD(stream, HEADER ENTER_WITH_ARGUMENT "\10");
    add_varint(stream, size);
    stream->repeat_at = stream->length;
    stream->repeats = size >> 20;
    ADD(stream, END_AND_LEAVE "\2");
    stream->memory = 1 << 16;
    struct apitrace_result result = run(stream);
    assert_int_equal(result.calls, 1);
    assert_int_equal(stream->last_number, size);
    assert_int_equal(result.counts[APITRACE_UNKNOWN_TAG], 1);
    assert_int_equal(stream->last_offset, size + stream->length - 1);
}

static void a_long_array_is_counted_but_not_held(void **state) {
    struct stream *stream = *state;
    const uint64_t elements = 3 << 20;
    ADD(stream, HEADER ENTER_WITH_ARGUMENT "\13");
    add_varint(stream, elements);
    stream->length += (size_t)elements;
    ADD(stream, END_AND_LEAVE);
    stream->memory = 1 << 20;
    expect(stream, 1, NULL);
    assert_int_equal(stream->last_part.count, APITRACE_KEPT_PART_VALUES);
    assert_int_equal(stream->last_part.count - 1 + stream->last_part.omitted, elements);
}

static void any_memory_limit_is_a_refusal(void **state) {
    struct stream *stream = *state;
    ADD(stream, "\6\6\1p\1v\0" ENTER_WITH_ARGUMENT "\14\0\1S\2\1x\1y\7\2hi\11\0\1\1E\4\1\4\1"
                "\4\1\0\2\1g\0" END_AND_LEAVE);
    struct apitrace_result result = {.status = FXTLINT_LIMIT};
    for (stream->memory = 1; result.status == FXTLINT_LIMIT; stream->memory += 8) {
        result = run(stream);
        assert_true(result.status == FXTLINT_OK || strstr(result.failure, "memory limit"));
    }
    assert_int_equal(result.calls, 1);
}

static void unreadable_input_is_no_finding(void **state) {
    struct stream *stream = *state;
    ADD(stream, HEADER ENTER_WITH_ARGUMENT);
    stream->ending = FXL_INPUT_FAILED;
    struct apitrace_result result = run(stream);
    assert_int_equal(result.status, FXTLINT_STOPPED);
    assert_string_equal(result.failure, "the disk is gone");
    assert_int_equal(result.counts[APITRACE_TRUNCATED], 0);
}

static void damage_to_the_container_is_found_after_a_bad_tag(void **state) {
    struct stream *stream = *state;
    ADD(stream, HEADER "\7\7\7");
    stream->ending = FXL_INPUT_CORRUPT;
    struct apitrace_result result = run(stream);
    assert_int_equal(result.counts[APITRACE_UNKNOWN_TAG], 1);
    assert_int_equal(result.counts[APITRACE_CORRUPT_COMPRESSION], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(nesting, set_up),
        cmocka_unit_test_setup(entries_of_a_signature, set_up),
        cmocka_unit_test_setup(flags_of_a_bitmask, set_up),
        cmocka_unit_test_setup(properties, set_up),
        cmocka_unit_test_setup(many_open_calls_leave_oldest_first, set_up),
        cmocka_unit_test_setup(a_blob_past_4_gib_is_not_held, set_up),
        cmocka_unit_test_setup(a_long_array_is_counted_but_not_held, set_up),
        cmocka_unit_test_setup(any_memory_limit_is_a_refusal, set_up),
        cmocka_unit_test_setup(unreadable_input_is_no_finding, set_up),
        cmocka_unit_test_setup(damage_to_the_container_is_found_after_a_bad_tag, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
