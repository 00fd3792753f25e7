/* The decoder against traces whose meaning is known, whole and damaged. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "ctf/bounds.h"
#include "ctf/merge.h"
#include "reading.h"

#define START(order)                                                         \
    "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = " order "; };" \
    "typealias integer { size = 8; } := u8;"
#define EVENT(fields) "event { name = e; fields := struct { " fields " }; };"

enum {
    EVENTS = 20
};

static struct ctf_reading read_text(const char *metadata, const void *stream, size_t length) {
    struct ctf_reading reading = {.metadata = metadata,
                                  .metadata_length = strlen(metadata),
                                  .stream = stream,
                                  .stream_length = length};
    ctf_read(&reading);
    assert_int_equal(reading.leaked, 0);
    return reading;
}

static void expect_meaning(struct ctf_reading reading, const char *meaning) {
    assert_string_equal(reading.failure.data, "");
    assert_string_equal(reading.findings.data, "");
    assert_string_equal(reading.meaning.data, meaning);
    ctf_reading_free(&reading);
}

static void expect_refusal(struct ctf_reading reading, const char *reason) {
    if (!strstr((const char *)reading.failure.data, reason)) {
        fail_msg("\"%s\" is not in \"%s\"", reason, reading.failure.data);
    }
    ctf_reading_free(&reading);
}

#define READ(metadata, stream) read_text(metadata, stream, sizeof(stream) - 1)

static struct ctf_reading reading_of(const struct ctf_generated *trace) {
    return (struct ctf_reading){.metadata = trace->metadata.data,
                                .metadata_length = trace->metadata.length,
                                .stream = trace->stream.data,
                                .stream_length = trace->stream.length};
}

static void bits_fill_a_byte_from_the_end_that_their_order_names(void **state) {
    (void)state;
#define PACKED                                                            \
    EVENT("integer { size = 3; } a; integer { size = 64; align = 1; } b;" \
          "integer { size = 5; signed = true; } c;")
    expect_meaning(READ(START("le") PACKED, "\x0d\0\0\0\0\0\0\0\xf4"),
                   "e 0 5 8000000000000001 fffffffffffffffe\n");
    expect_meaning(READ(START("be") PACKED, "\xb0\0\0\0\0\0\0\0\x3e"),
                   "e 0 5 8000000000000001 fffffffffffffffe\n");
}

static void numbers_of_any_width_keep_their_digits(void **state) {
    (void)state;
#define WIDE EVENT("integer { size = 2; } a; integer { size = 70; } b;")
    expect_meaning(READ(START("le") WIDE, "\x05\0\0\0\0\0\0\0\x84"), "e 0 1 210000000000000001\n");
    expect_meaning(READ(START("be") WIDE, "\x61\0\0\0\0\0\0\0\x01"), "e 0 1 210000000000000001\n");
}

/* The example of section 4.1.6, and then a width of 0. */
static void a_c_bit_field_does_not_cross_its_unit(void **state) {
    (void)state;
    expect_meaning(READ(START("le") "typealias integer { size = 16; align = 16; } := short;" EVENT(
                            "short a:12; short b:5; short :2; short c:1; short :0; u8 d;"),
                        "\xbc\xfa\x91\xff\x07"),
                   "e 0 abc 11 1 7\n");
}

static void a_timestamp_in_a_payload_moves_the_clock_for_later_events(void **state) {
    (void)state;
    expect_meaning(
        READ(START("le") "clock { name = c; };"
                         "typealias integer { size = 8; map = clock.c.value; } := time;"
                         "stream { event.header := struct { time t; }; };" EVENT("time later;"),
             "\x10\x05\x20\x20"),
        "e 16 5\ne 288 20\n");
}

static void cycles_become_nanoseconds_exactly(void **state) {
    (void)state;
    assert_int_equal(ctf_nanoseconds(&(struct ctf_clock){3, -2, 2, NULL}, 5), 333333333);
    assert_int_equal(ctf_nanoseconds(&(struct ctf_clock){1000, -2, 0, NULL}, 1), -1999000000);
    assert_int_equal(
        ctf_nanoseconds(&(struct ctf_clock){UINT64_MAX, 0, UINT64_MAX - 1, NULL}, UINT64_MAX - 1),
        1999999999);
    assert_int_equal(ctf_nanoseconds(&(struct ctf_clock){1, 1, 0, NULL}, UINT64_MAX), INT64_MAX);
    assert_int_equal(ctf_nanoseconds(&(struct ctf_clock){1, INT64_MIN, 0, NULL}, 0), INT64_MIN);
}

static void random_traces_decode_to_what_was_written(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 600; seed++) {
        struct ctf_generated trace;
        ctf_generate(&trace, seed, EVENTS);
        struct ctf_reading reading = reading_of(&trace);
        reading.without_accept_path = seed % 2;
        reading.window_bytes = seed % 3 == 0 ? (size_t)(1 + seed % 50) : 0;
        ctf_read(&reading);
        expect_meaning(reading, (const char *)trace.meaning.data);
        ctf_generated_free(&trace);
    }
}

static size_t meaning_before(const struct ctf_generated *trace, size_t offset) {
    size_t length = 0;
    for (size_t i = 0; i < EVENTS && trace->events[i].end <= offset; i++) {
        length = trace->events[i].meaning_end;
    }
    return length;
}

static void every_cut_keeps_exactly_the_whole_events(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct ctf_generated trace;
        ctf_generate(&trace, seed, EVENTS);
        for (size_t cut = 1; cut < trace.stream.length; cut++) {
            struct ctf_reading reading = reading_of(&trace);
            reading.stream_length = cut;
            ctf_read(&reading);
            bool between_packets = trace.stream.length - cut >= 4 &&
                                   (memcmp(trace.stream.data + cut, trace.stream.data, 4) == 0);
            assert_int_equal(reading.errors, !between_packets);
            assert_true(between_packets || memcmp(reading.findings.data, "ctf-truncated", 13) == 0);
            assert_int_equal(reading.meaning.length, meaning_before(&trace, cut));
            assert_memory_equal(reading.meaning.data, trace.meaning.data, reading.meaning.length);
            ctf_reading_free(&reading);
        }
        ctf_generated_free(&trace);
    }
}

static void a_wrong_byte_costs_at_most_its_packet(void **state) {
    (void)state;
    for (uint64_t seed = 4; seed < 8; seed++) {
        struct ctf_generated trace;
        ctf_generate(&trace, seed, EVENTS);
        const char *meaning = (const char *)trace.meaning.data;
        for (size_t at = 0, later = 0; at < trace.stream.length; at++) {
            while (later < EVENTS && trace.events[later].packet <= at) {
                later++;
            }
            trace.stream.data[at] ^= (uint8_t)(1U << at % 7);
            struct ctf_reading reading = reading_of(&trace);
            ctf_read(&reading);
            trace.stream.data[at] ^= (uint8_t)(1U << at % 7);
            const char *after = meaning + (later ? trace.events[later - 1].meaning_end : 0);
            size_t before = meaning_before(&trace, at);
            assert_true(reading.meaning.length >= before + strlen(after));
            assert_memory_equal(reading.meaning.data, meaning, before);
            assert_string_equal(reading.meaning.data + reading.meaning.length - strlen(after),
                                after);
            ctf_reading_free(&reading);
        }
        ctf_generated_free(&trace);
    }
}

static void too_little_memory_is_a_refusal_at_every_point(void **state) {
    (void)state;
    struct ctf_generated trace;
    ctf_generate(&trace, 1, EVENTS);
    bool refused = true;
    for (uint64_t memory = 1; refused; memory += 61) {
        struct ctf_reading reading = reading_of(&trace);
        reading.memory = memory;
        ctf_read(&reading);
        assert_int_equal(reading.leaked, 0);
        assert_int_equal(reading.errors, 0);
        refused = reading.failure.length > 0;
        if (refused) {
            expect_refusal(reading, "memory limit");
        } else {
            expect_meaning(reading, (const char *)trace.meaning.data);
        }
    }
    ctf_generated_free(&trace);
}

static struct ctf_reading read_repeated(const char *before, const char *opening, const char *middle,
                                        const char *closing, const char *after, int count) {
    struct ctf_bytes text = {0};
    ctf_bytes_print(&text, "%s", before);
    for (int i = 0; i < 2 * count; i++) {
        ctf_bytes_print(&text, "%s%s", i == count ? middle : "", i < count ? opening : closing);
    }
    ctf_bytes_print(&text, "%s", after);
    struct ctf_reading reading = READ((const char *)text.data, "\x07");
    free(text.data);
    return reading;
}

static void nesting_is_refused_just_past_its_limit(void **state) {
    (void)state;
#define IN_EVENT START("le") "event { name = e; fields := struct { "
    expect_meaning(read_repeated(IN_EVENT, "struct { ", "integer { size = 8; } a;", "} a;", "}; };",
                                 CTF_MAX_DEPTH - 2),
                   "e 0 7\n");
    expect_refusal(
        read_repeated(IN_EVENT, "struct { ", "u8 a;", "} a;", "}; };", CTF_MAX_DEPTH - 1),
        "the nesting of types is past the limit of 64");
    expect_refusal(read_repeated(IN_EVENT, "struct { ", "", "", "", 100000), "nesting");
    expect_refusal(read_repeated(IN_EVENT, "enum : ", "u8", " { A }", " a; }; };", 100000),
                   "nesting");
    expect_refusal(read_repeated(IN_EVENT "u8 a", "[1]", "", "", "; }; };", 100000), "nesting");
    expect_meaning(read_repeated(IN_EVENT "u8 a[", "(", "1", ")", "]; }; };", 100000), "e 0 7\n");
    expect_refusal(read_repeated(IN_EVENT "u8 ", "a", "", "", "; }; };", CTF_MAX_NAME_BYTES + 1),
                   "the length of a name");
}

static struct ctf_reading read_doubled(int doublings, const char *use, size_t stream_length) {
    static const uint8_t zeros[1000];
    struct ctf_bytes text = {0};
    ctf_bytes_print(&text, START("le") "struct s0 { };");
    for (int i = 0; i < doublings; i++) {
        ctf_bytes_print(&text, "struct s%d { struct s%d a, b; };", i + 1, i);
    }
    ctf_bytes_print(&text, EVENT("struct { integer { size = 1; } bit; struct s%d s; } %s;"),
                    doublings, use);
    struct ctf_reading reading = read_text((const char *)text.data, zeros, stream_length);
    free(text.data);
    return reading;
}

static void fields_without_size_cannot_take_endless_time(void **state) {
    (void)state;
    expect_refusal(read_doubled(60, "a", 1), "the number of fields is past the limit");
    expect_refusal(read_doubled(12, "a[8000]", 1000), "past the limit of 256 fields for each byte");
    struct ctf_reading reading =
        READ(START("le") EVENT("u8 a; struct { } b[0xffffffffffffffff];"), "\1");
    expect_meaning(reading, "e 0 1 *18446744073709550590\n");
}

#define IN_PACKETS(fields)                                                                      \
    "/* CTF 1.8 */ typealias integer { size = 32; } := u32;"                                    \
    "trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };" \
    "stream { packet.context := struct { u32 content_size, packet_size; }; };" EVENT(fields)
#define NO_OPTION "enum : u32 { A } tag; variant <tag> { u32 A; } v;"

enum {
    PACKET_BYTES = 16
};

/* Packets of a head and the number 1, and then `tail` zeros. Each claims the bytes up to `spared`
 * before the end, and as its content its own or those of all later packets. */
static struct ctf_reading read_overlapping(const char *metadata, size_t packets, size_t tail,
                                           size_t spared, bool claims_later) {
    size_t length = packets * PACKET_BYTES + tail;
    uint8_t *bytes = calloc(length, 1);
    assert_non_null(bytes);
    for (size_t at = 0; at < length - tail; at += PACKET_BYTES) {
        uint64_t content = claims_later ? length - tail - at : PACKET_BYTES;
        fxl_store(bytes + at, CTF_PACKET_MAGIC | 8 * content << 32, false);
        fxl_store(bytes + at + 8, 8 * (length - spared - at) | UINT64_C(1) << 32, false);
    }
    struct ctf_reading reading = read_text(metadata, bytes, length);
    free(bytes);
    return reading;
}

/* Reading the zeros for each packet would take many minutes. */
static void sizes_that_end_in_zeros_lose_no_event(void **state) {
    (void)state;
    const size_t packets = 100000;
    const size_t tail = 64 << 20;
    struct ctf_reading reading =
        read_overlapping(IN_PACKETS("u32 a;"), packets, tail, tail - 8, false);
    assert_int_equal(reading.events, packets);
    assert_int_equal(reading.errors, packets - 1);
    ctf_reading_free(&reading);
}

static void padding_that_every_packet_claims_is_paid_for(void **state) {
    (void)state;
    struct ctf_reading few = read_overlapping(IN_PACKETS(NO_OPTION), 200, 1 << 16, 0, true);
    assert_string_equal(few.failure.data, "");
    assert_int_equal(few.errors, 200);
    ctf_reading_free(&few);
    expect_refusal(read_overlapping(IN_PACKETS(NO_OPTION), 400, 1 << 16, 0, true),
                   "256 fields for each byte");
}

static void a_string_that_every_false_head_starts_is_paid_for(void **state) {
    (void)state;
    struct ctf_bytes heads = {0};
    for (int i = 0; i < 1000; i++) {
        ctf_bytes_add(&heads, "\xc1\x1f\xfc\xc1", 4);
    }
    expect_refusal(
        read_text("/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le;"
                  "packet.header := struct { integer { size = 32; } magic; string s; }; };",
                  heads.data, heads.length),
        "256 fields for each byte");
    free(heads.data);
}

static void other_dialects_are_named_and_refused(void **state) {
    (void)state;
    expect_refusal(READ("typedef integer { size = 8; } : u8; trace { word_size = 32; };", ""),
                   "proposal");
    expect_refusal(
        READ(START("le") "stream { packet.context := struct { u8 compression_scheme; }; };", "\2"),
        "compressed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_fill_a_byte_from_the_end_that_their_order_names),
        cmocka_unit_test(numbers_of_any_width_keep_their_digits),
        cmocka_unit_test(a_c_bit_field_does_not_cross_its_unit),
        cmocka_unit_test(a_timestamp_in_a_payload_moves_the_clock_for_later_events),
        cmocka_unit_test(cycles_become_nanoseconds_exactly),
        cmocka_unit_test(random_traces_decode_to_what_was_written),
        cmocka_unit_test(every_cut_keeps_exactly_the_whole_events),
        cmocka_unit_test(a_wrong_byte_costs_at_most_its_packet),
        cmocka_unit_test(too_little_memory_is_a_refusal_at_every_point),
        cmocka_unit_test(nesting_is_refused_just_past_its_limit),
        cmocka_unit_test(fields_without_size_cannot_take_endless_time),
        cmocka_unit_test(sizes_that_end_in_zeros_lose_no_event),
        cmocka_unit_test(padding_that_every_packet_claims_is_paid_for),
        cmocka_unit_test(a_string_that_every_false_head_starts_is_paid_for),
        cmocka_unit_test(other_dialects_are_named_and_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
