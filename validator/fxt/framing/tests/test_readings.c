/* Which reading wins: what lies whole is kept, and other data gives no record. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/recoverer.h"

struct bytes {
    uint8_t *data;
    size_t length;
};

static void append(struct bytes *bytes, const void *more, size_t length) {
    bytes->data = resize(bytes->data, bytes->length + length + 1);
    memcpy(bytes->data + bytes->length, more, length);
    bytes->length += length;
}

static void append_part(struct bytes *bytes, const struct trace *trace, uint64_t from,
                        uint64_t to) {
    uint8_t *whole = trace_bytes(trace, false);
    append(bytes, whole + from, (size_t)(to - from));
    free(whole);
}

/* Frees both. */
static void expect_recovered(struct bytes *input, struct bytes *expected) {
    struct recovered result =
        recover_and_verify(input->data, input->length, (struct recovery_settings){0});
    assert_int_equal(result.length, expected->length);
    assert_true(!expected->data || memcmp(result.bytes, expected->data, result.length) == 0);
    free_recovered(&result);
    free(input->data);
    free(expected->data);
    *input = *expected = (struct bytes){0};
}

static uint64_t put_instants(struct trace *trace, size_t count, uint64_t time) {
    uint64_t first = trace_end(trace);
    for (size_t i = 0; i < count; i++) {
        put_event(trace, FXT_EVENT_INSTANT, (uint8_t)(1 + i % THREAD_COUNT), time + 10 * i, 0);
    }
    return first;
}

static uint64_t errors_in(const struct trace *trace) {
    struct outcome outcome = run_trace(trace, (struct settings){0});
    uint64_t errors = total_at_least(&outcome, FXTLINT_ERROR);
    free_outcome(&outcome);
    return errors;
}

/* Entries such as programs have, each of which reads as a record at some shift. */
static void append_table(struct bytes *bytes, size_t kind, size_t entries) {
    for (uint64_t i = 0; i < entries; i++) {
        const uint64_t rows[][3] = {
            {0x0111001111000024, (0x60 + i) << 56 | 0x2613000024, 0}, /* its high bytes rise */
            {0x000d00120033 + (i << 48), 0x50 + i, 0x8657 + 9 * i},   /* a symbol */
            {0x0013001211020024, 0x4400000044, 0},                    /* one entry repeated */
            {0x006b006100200028, 0x0031003800300030 + i % 10, 0},     /* text in UTF-16 */
            {0x0011001211020024 + (i << 32), 0x0011001211020026 + (i << 32),
             0},                                                     /* each word like the last */
            {0x0000001010000028 + (i << 44), 0x6953056f0f660000, 0}, /* code that names a thread */
            {0x0003000202000024, (0x10 + 7 * i) << 48 | 0x24, 0},    /* its references resolve */
            {0x0003000000000094, 0x620000 + (i << 16), 0x6348000000000000}, /* extra words */
            {0x0014000000030015, 0x0012000000030015, 0},         /* empty blobs with a name */
            {0x0590001010290028, 0x0028058900280588 + i % 8, 0}, /* switches at another time */
            {FXT_MAGIC, 0x0102030405060708, 0x1112131415161718}, /* the magic as a constant */
        };
        append(bytes, rows[kind], rows[kind][2] ? 24 : 16);
    }
}

enum {
    TABLE_KINDS = 11
};

static void a_table_gives_no_record(void **state) {
    put_filler(*state, 30);
    for (size_t kind = 0; kind < TABLE_KINDS; kind++) {
        struct bytes input = {0};
        struct bytes expected = {0};
        append(&input, "\177ELF....", 8);
        append_table(&input, kind, 300);
        expect_recovered(&input, &expected);

        for (int side = 0; side < 2; side++) {
            append(&input, "\177ELF.........", 13);
            append_table(&input, kind, 300);
            append_part(&input, *state, 0, side ? 0 : trace_end(*state));
        }
        append_part(&expected, *state, 0, trace_end(*state));
        expect_recovered(&input, &expected);
    }
}

/* As Fuchsia starts a trace: neither of the two records has evidence of its own. */
static void a_provider_without_a_name_starts_a_run(void **state) {
    struct trace *trace = *state;
    put_instants(trace, 5, 100000);
    uint64_t magic = put_magic(trace);
    uint64_t provider =
        put_record(trace, &(struct fxt_record){FXT_KIND_PROVIDER_INFO, .as.provider.id = 6});
    put_rate(trace, 2992902000);
    put_string(trace, 1, "benchmark");
    put_string(trace, 2, "process");
    put_thread(trace, 1, inline_thread(1));
    put_string(trace, 3, "task_start");
    const uint64_t starts[] = {magic, provider};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        struct bytes input = {0};
        struct bytes expected = {0};
        append_part(&input, trace, 0, magic);
        append(&input, "some noise", 10);
        append_part(&input, trace, starts[i], trace_end(trace));
        append_part(&expected, trace, 0, magic);
        append_part(&expected, trace, starts[i], trace_end(trace));
        expect_recovered(&input, &expected);
    }
}

static void a_fill_after_the_trace_gives_no_record(void **state) {
    static uint8_t fill[100000];
    put_filler(*state, 10);
    for (int byte = 1; byte < 256; byte += byte < 16 ? 1 : 7) {
        struct bytes input = {0};
        struct bytes expected = {0};
        append_part(&input, *state, 0, trace_end(*state));
        append(&input, memset(fill, byte, sizeof fill), sizeof fill);
        append_part(&expected, *state, 0, trace_end(*state));
        expect_recovered(&input, &expected);
    }
}

/* Records go on 4096 words after the end of any record, but nearer ones are plainly there. */
static void no_overflow_is_guessed_at(void **state) {
    struct trace *trace = *state;
    put_named_instant(trace, inline_string("could overflow"));
    uint64_t damage = put_number(trace, UINT64_MAX);
    put_number(trace, UINT64_MAX);
    for (int i = 0; i < 600; i++) {
        put_instants(trace, 8, 100000 + 100 * (uint64_t)i);
        put_raw_record(trace, 11 | 2 << 4);
    }
    struct bytes input = {0};
    struct bytes expected = {0};
    append_part(&input, trace, 0, trace_end(trace));
    append_part(&expected, trace, 0, damage);
    append_part(&expected, trace, damage + WORDS(2), trace_end(trace));
    expect_recovered(&input, &expected);
}

static void a_trace_after_a_cut_comes_back_whole(void **state) {
    struct trace *trace = *state;
    uint8_t payload[300] = {1};
    struct fxt_record blob = blob_record(FXT_KIND_BLOB, payload, sizeof payload);
    uint64_t first = put_instants(trace, 5, 100000);
    put_record(trace, &blob);
    put_filler(trace, 30);
    for (uint64_t cut = first; cut < first + 500; cut++) {
        uint64_t torn = record_around(trace, cut);
        /* Where whole words are missing, the torn record may end where another does. */
        if (cut % 8) {
            struct bytes input = {0};
            struct bytes expected = {0};
            append_part(&input, trace, 0, cut);
            append_part(&input, trace, 0, trace_end(trace));
            append_part(&expected, trace, 0, torn);
            append_part(&expected, trace, 0, trace_end(trace));
            expect_recovered(&input, &expected);
        }
    }
}

static void a_torn_definition_stays_for_the_records_that_need_it(void **state) {
    struct trace *trace = *state;
    uint64_t thread = put_thread(trace, 9, inline_thread(9));
    uint64_t rest = put_instants(trace, 20, 100000);
    struct bytes input = {0};
    append_part(&input, trace, 0, thread + 11);
    append_part(&input, trace, rest, trace_end(trace));
    struct recovered result =
        recover_and_verify(input.data, input.length, (struct recovery_settings){0});
    assert_int_equal(result.length, trace_end(trace));
    assert_int_equal(result.change_count, 1);
    assert_int_equal(result.changes[0].kind, FXTLINT_REPAIRED);
    assert_int_equal(result.changes[0].offset, thread);
    free_recovered(&result);
    free(input.data);
}

static void a_trace_in_a_blob_is_not_searched_when_damage_follows(void **state) {
    struct trace *trace = *state;
    put_instants(trace, 20, 100000);
    uint8_t *payload = trace_bytes(trace, false);
    struct fxt_record blob = blob_record(FXT_KIND_BLOB, payload, (size_t)trace_end(trace));
    put_record(trace, &blob);
    free(payload);
    for (int zeros = 0; zeros < 2; zeros++) {
        struct bytes input = {0};
        struct bytes expected = {0};
        append_part(&input, trace, 0, trace_end(trace));
        append(&input, zeros ? "\0\0\0\0\0\0\0\0\0\0" : "Killed....", 10);
        append_part(&expected, trace, 0, trace_end(trace));
        expect_recovered(&input, &expected);
    }
}

/* Shifted by a byte, these read as instants with an inline thread, whose times fit too. */
static void records_out_of_line_lose_to_the_real_ones(void **state) {
    struct trace *trace = *state;
    uint64_t first = put_instants(trace, 25, 0x4400);
    put_instants(trace, 25, 0x4500);
    for (uint64_t lost = 1; lost < 16; lost++) {
        struct bytes input = {0};
        append_part(&input, trace, 0, first + 32);
        append_part(&input, trace, first + 32 + lost, trace_end(trace));
        struct recovered result =
            recover_and_verify(input.data, input.length, (struct recovery_settings){0});
        assert_in_range(result.length, trace_end(trace) - 16, trace_end(trace));
        free_recovered(&result);
        free(input.data);
    }
}

/* A thread id of 105 reads as a log record, whose size leads to another thread id. */
static void ids_that_read_as_sizes_hide_no_definitions(void **state) {
    struct trace *trace = *state;
    uint64_t first = trace_end(trace);
    for (uint8_t index = 5; index < 9; index++) {
        put_thread(trace, index, (struct fxt_thread){.pid = 100, .tid = 100U + index});
    }
    put_instants(trace, 20, 100000);
    struct bytes input = {0};
    struct bytes expected = {0};
    append_part(&input, trace, 0, first);
    append_part(&input, trace, first + WORDS(2), trace_end(trace));
    append_part(&expected, trace, 0, first);
    append_part(&expected, trace, first + WORDS(3), trace_end(trace));
    expect_recovered(&input, &expected);
}

static void events_without_names_are_found_by_their_times(void **state) {
    struct trace *trace = *state;
    uint64_t damage = put_number(trace, UINT64_MAX);
    for (uint64_t i = 0; i < 20; i++) {
        put_record(trace,
                   &(struct fxt_record){FXT_KIND_EVENT, 100000 + i, .thread = inline_thread(1)});
    }
    struct bytes input = {0};
    struct bytes expected = {0};
    append_part(&input, trace, 0, trace_end(trace));
    append_part(&expected, trace, 0, damage);
    append_part(&expected, trace, damage + 8, trace_end(trace));
    expect_recovered(&input, &expected);
}

static void switches_whose_threads_are_lost_are_found_by_their_times(void **state) {
    struct trace *trace = *state;
    uint64_t first = trace_end(trace);
    for (uint64_t i = 0; i < 200; i++) {
        struct fxt_record change = {FXT_KIND_LEGACY_SWITCH, 0x12502a20cae + 99999 * i,
                                    .thread.ref = 157};
        change.as.scheduling.incoming.ref = (uint8_t)(90 + i % 3);
        put_record(trace, &change);
    }
    struct bytes input = {0};
    append_part(&input, trace, first + 3, trace_end(trace));
    struct recovered result =
        recover_bytes(input.data, input.length, (struct recovery_settings){0});
    assert_int_equal(result.records, 199);
    free_recovered(&result);
    free(input.data);
}

static void no_flipped_size_bit_hides_16_records(void **state) {
    struct trace *trace = *state;
    uint64_t first = trace_end(trace);
    for (int round = 0; round < 40; round++) {
        put_filler(trace, 3);
        put_string(trace, 9, "a text of four words, or so");
        put_raw_record(trace, 1 << 4);
        put_instants(trace, 20, 5002000);
        put_raw_record(trace, 11 | 2 << 4);
    }
    struct outcome whole = run_trace(trace, (struct settings){0});
    for (uint64_t record = first; record < first + 1100; record = record_after(trace, record)) {
        for (unsigned bit = 4; bit < 16; bit++) {
            label_trace(trace, "bit %u at %d", bit, (int)record);
            word_at(trace, record)->value ^= BIT(bit);
            struct outcome outcome = run_trace(trace, (struct settings){0});
            CHECK(&outcome, total_at_least(&outcome, FXTLINT_ERROR) ||
                                outcome.record_count + 15 >= whole.record_count);
            free_outcome(&outcome);
            word_at(trace, record)->value ^= BIT(bit);
        }
    }
    free_outcome(&whole);
}

static void a_size_in_bytes_is_set_right_even_over_few_records(void **state) {
    struct trace *trace = *state;
    struct trace whole = {0};
    restart_trace(&whole);
    put_instants(&whole, 12, 100000);
    set_size(trace, put_instants(trace, 12, 100000), 16);
    expect_recovered_as(trace, &whole);
    free_trace(&whole);
}

static void sizes_that_are_all_in_bytes_are_all_set_right(void **state) {
    struct trace *trace = *state;
    struct trace whole = {0};
    restart_trace(&whole);
    put_filler(&whole, 40);
    put_filler(trace, 40);
    for (uint64_t record = 8; record < trace_end(trace); record = record_after(trace, record)) {
        set_size(trace, record, 8 * size_at(trace, record));
    }
    expect_recovered_as(trace, &whole);
    free_trace(&whole);
}

static void an_overflow_is_named_before_what_it_seems_to_hold(void **state) {
    static char text[40000];
    struct trace *trace = *state;
    memset(text, 'x', sizeof text);
    uint64_t counter = put_event(trace, FXT_EVENT_COUNTER, 1, 100000, 0);
    trace->count--;
    put_number(trace, FXT_ARG_STRING | (5001 & 4095) << 4 | 1 << 16 | UINT64_C(40000) << 32);
    put_byte_run(trace, ROLE_TEXT, text, sizeof text);
    set_bits(trace, counter, 20, 23, 1);
    set_size(trace, counter, 5003);
    put_instants(trace, 10, 100100);
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, outcome.count == 1 && finding_of(&outcome, "lost-framing", counter) &&
                        strstr(outcome.findings[0].text, "5003 words overflowed"));
    free_outcome(&outcome);
}

/* The record's body is `count` instants, the first at `time`. */
static void put_over_instants(struct trace *trace, uint64_t header, size_t count, uint64_t time) {
    restart_trace(trace);
    put_instants(trace, 3, 900000);
    uint64_t record = put_raw_record(trace, header | 1 << 4);
    put_instants(trace, count, time);
    set_size(trace, record, (trace_end(trace) - record) / 8);
    put_instants(trace, 5, 900030 + 10 * count);
}

static void an_unassigned_type_may_cover_six_records(void **state) {
    put_over_instants(*state, 11, 6, 900030);
    assert_int_equal(errors_in(*state), 0);
    expect_recovered_as(*state, *state);
    put_over_instants(*state, 11, 7, 900030);
    assert_int_equal(errors_in(*state), 1);
}

static void padding_may_cover_old_records_only(void **state) {
    for (size_t count = 7; count < 1000; count *= 4) {
        put_over_instants(*state, 0, count, 1000);
        assert_int_equal(errors_in(*state), 0);
        put_over_instants(*state, 0, count, 900030);
        assert_int_equal(errors_in(*state), 1);
    }
}

static void an_unassigned_type_may_carry_a_trace(void **state) {
    struct trace *trace = *state;
    uint64_t carrier = put_raw_record(trace, 11 | 1 << 4);
    put_magic(trace);
    put_instants(trace, 40, 100000);
    set_size(trace, carrier, (trace_end(trace) - carrier) / 8);
    put_filler(trace, 5);
    EXPECT(trace, {"unassigned-type", carrier});
    expect_recovered_as(trace, trace);
}

static void put_numbers(struct trace *trace, uint64_t header, uint64_t body) {
    put_word(trace, ROLE_RECORD, header, 0);
    for (uint64_t word = 1; word < (header >> 4 & 4095); word++) {
        put_number(trace, body + word);
    }
}

static void small_numbers_are_records_unless_more_speaks_against_them(void **state) {
    static const struct {
        uint64_t headers[6];
        uint64_t body;
        bool last_covers_record;
        uint64_t errors;
    } cases[] = {
        {{0x57, 0x66, 0x77}, 0x50, false, 0}, /* objects without a name, and with extra words */
        {{0x57, 0x66, 0x77}, 0x50, true, 1},
        {{0x57, 0x77}, 0x50, true, 0},
        {{0x227, 0x77}, 900000, true, 0}, /* 32 extra words count once, and 33 twice */
        {{0x237, 0x77}, 900000, true, 1},
        {{0x237, 0x77}, 900000, false, 0},
        {{0x243, 0x77}, 900000, true, 1}, /* after a content of 3 words */
        {{0x233, 0x77}, 900000, true, 0},
        {{0xab, 0xbc}, 0xa0, false, 0}, /* their words are like their headers */
        {{0xab, 0xbc}, 0xa0, true, 1},
        {{0xab, 0xbc}, 900000, true, 0},
        {{0xa0, 0xab, 0xbc, 0xcd, 0xde}, 0xa0, false, 0},
        {{0xa0, 0xab, 0xbc, 0xcd, 0xde, 0xa7}, 0xa0, false, 1},
        {{0x10025}, 0, false, 0},          /* a double's header */
        {{0x10025, 0x20027}, 0, false, 1}, /* and a pointer's */
    };
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        restart_trace(trace);
        put_filler(trace, 5);
        uint64_t last = 0;
        for (size_t j = 0; j < COUNT_OF(cases[i].headers) && cases[i].headers[j]; j++) {
            last = trace_end(trace);
            put_numbers(trace, cases[i].headers[j], cases[i].body);
        }
        if (cases[i].last_covers_record) {
            put_instants(trace, 1, 5000000);
            set_size(trace, last, (trace_end(trace) - last) / 8);
        }
        put_filler(trace, 5);
        assert_int_equal(100 * i + errors_in(trace), 100 * i + cases[i].errors);
    }
}

static void a_coarse_clock_loses_no_records(void **state) {
    struct trace *trace = *state;
    uint64_t first = trace_end(trace);
    for (uint64_t i = 0; i < 1500; i++) {
        put_record(trace,
                   &(struct fxt_record){FXT_KIND_THREAD_WAKEUP, 5000000000 + i / 500 * 1000000,
                                        .thread.tid = 1 + i % 7});
    }
    for (uint64_t kept = 0; kept <= 600; kept += 600) {
        struct bytes input = {0};
        append_part(&input, trace, 0, kept ? first + kept * WORDS(3) : 0);
        append_part(&input, trace, first + kept * WORDS(3) + 3, trace_end(trace));
        struct recovered result =
            recover_bytes(input.data, input.length, (struct recovery_settings){0});
        assert_int_equal(result.length, kept ? trace_end(trace) - WORDS(3) : WORDS(1 + 1499 * 3));
        free_recovered(&result);
        free(input.data);
    }
}

static void events_without_names_or_times_are_found_by_their_header(void **state) {
    struct trace *trace = *state;
    uint64_t first = trace_end(trace);
    for (int i = 0; i < 40; i++) {
        put_record(trace, &(struct fxt_record){FXT_KIND_EVENT, .thread = inline_thread(1)});
    }
    struct bytes input = {0};
    struct bytes expected = {0};
    append_part(&input, trace, 0, first + WORDS(40));
    append(&input, "noise", 5);
    append_part(&input, trace, first + WORDS(40), trace_end(trace));
    append_part(&expected, trace, 0, trace_end(trace));
    expect_recovered(&input, &expected);
}

static void a_word_left_out_of_every_record_is_named(void **state) {
    struct trace *trace = *state;
    for (uint64_t i = 0; i < 50; i++) {
        uint64_t event = put_record(
            trace, &(struct fxt_record){FXT_KIND_EVENT, 100000 + i, .thread = inline_thread(1)});
        trace->count--;
        set_size(trace, event, 3);
    }
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, outcome.count == 50 && total_of(&outcome, "record-overrun") == 50);
    free_outcome(&outcome);
}

static void a_stray_byte_before_a_line_end_is_no_copy_as_text(void **state) {
    struct trace *trace = *state;
    uint64_t first = trace_end(trace);
    for (uint64_t i = 0; i < 100; i++) {
        put_string(trace, 9, "ready\r\n");
        put_instants(trace, 20, 0x101001);
    }
    struct bytes input = {0};
    append_part(&input, trace, 0, first + 9);
    append(&input, "?", 1);
    append_part(&input, trace, first + 9, trace_end(trace));
    struct outcome outcome = run_bytes("stray", input.data, input.length, (struct settings){0});
    CHECK(&outcome, total_of(&outcome, "copied-as-text") == 0 && outcome.record_count > 2000);
    free_outcome(&outcome);
    free(input.data);
}

static void extensions_before_a_faulty_record_are_still_records(void **state) {
    struct trace *trace = *state;
    uint64_t first = put_raw_record(trace, 11 | 2 << 4);
    uint64_t second = put_raw_record(trace, 12 | 2 << 4);
    uint64_t faulty = put_string(trace, 9, "a text");
    word_at(trace, faulty)->value |= BIT(63);
    put_filler(trace, 5);
    EXPECT(trace, {"unassigned-type", first}, {"unassigned-type", second},
           {"reserved-bits", faulty});
}

typedef void mangle_fn(struct bytes *bytes, uint8_t byte);

static void add_carriage_return(struct bytes *bytes, uint8_t byte) {
    append(bytes, "\r", byte == '\n');
    append(bytes, &byte, 1);
}

static void encode_as_latin_1(struct bytes *bytes, uint8_t byte) {
    uint8_t pair[] = {(uint8_t)(0xc0 | byte >> 6), (uint8_t)(0x80 | (byte & 63))};
    append(bytes, byte < 128 ? &byte : pair, byte < 128 ? 1 : 2);
}

static void replace_high_byte(struct bytes *bytes, uint8_t byte) {
    append(bytes, byte < 128 ? (const void *)&byte : "\xef\xbf\xbd", byte < 128 ? 1 : 3);
}

static void a_copy_as_text_is_named_and_gives_nothing_false(void **state) {
    static mangle_fn *const manglers[] = {add_carriage_return, encode_as_latin_1,
                                          replace_high_byte};
    struct trace *trace = *state;
    put_instants(trace, 300, 0x101000);
    uint8_t *whole = trace_bytes(trace, false);
    for (size_t i = 0; i < COUNT_OF(manglers); i++) {
        struct bytes input = {0};
        struct bytes expected = {0};
        size_t first_change = 0;
        for (size_t at = 0; at < trace_end(trace); at++) {
            first_change = input.length == at ? at : first_change;
            manglers[i](&input, whole[at]);
        }
        struct outcome outcome = run_bytes("text", input.data, input.length, (struct settings){0});
        CHECK(&outcome, outcome.count == 1 && total_of(&outcome, "copied-as-text") == 1);
        CHECK(&outcome, outcome.findings[0].offset == first_change);
        free_outcome(&outcome);
        append(&expected, whole, (size_t)record_around(trace, first_change));
        expect_recovered(&input, &expected);
    }
    free(whole);
}

static void a_log_line_in_the_middle_is_no_copy_as_text(void **state) {
    struct trace *trace = *state;
    uint64_t middle = put_instants(trace, 20, 0x101001) + 160;
    struct bytes input = {0};
    struct bytes expected = {0};
    append_part(&input, trace, 0, middle);
    append(&input, "rebooting\r\n", 11);
    append_part(&input, trace, middle, trace_end(trace));
    append_part(&expected, trace, 0, trace_end(trace));
    expect_recovered(&input, &expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_table_gives_no_record),
        TRACE_TEST(a_provider_without_a_name_starts_a_run),
        TRACE_TEST(a_fill_after_the_trace_gives_no_record),
        TRACE_TEST(no_overflow_is_guessed_at),
        TRACE_TEST(a_trace_after_a_cut_comes_back_whole),
        TRACE_TEST(a_torn_definition_stays_for_the_records_that_need_it),
        TRACE_TEST(a_trace_in_a_blob_is_not_searched_when_damage_follows),
        TRACE_TEST(records_out_of_line_lose_to_the_real_ones),
        TRACE_TEST(ids_that_read_as_sizes_hide_no_definitions),
        TRACE_TEST(events_without_names_are_found_by_their_times),
        TRACE_TEST(switches_whose_threads_are_lost_are_found_by_their_times),
        TRACE_TEST(no_flipped_size_bit_hides_16_records),
        TRACE_TEST(a_size_in_bytes_is_set_right_even_over_few_records),
        TRACE_TEST(sizes_that_are_all_in_bytes_are_all_set_right),
        TRACE_TEST(an_overflow_is_named_before_what_it_seems_to_hold),
        TRACE_TEST(an_unassigned_type_may_cover_six_records),
        TRACE_TEST(padding_may_cover_old_records_only),
        TRACE_TEST(an_unassigned_type_may_carry_a_trace),
        TRACE_TEST(small_numbers_are_records_unless_more_speaks_against_them),
        TRACE_TEST(a_coarse_clock_loses_no_records),
        TRACE_TEST(events_without_names_or_times_are_found_by_their_header),
        TRACE_TEST(a_word_left_out_of_every_record_is_named),
        TRACE_TEST(a_stray_byte_before_a_line_end_is_no_copy_as_text),
        TRACE_TEST(extensions_before_a_faulty_record_are_still_records),
        TRACE_TEST(a_copy_as_text_is_named_and_gives_nothing_false),
        TRACE_TEST(a_log_line_in_the_middle_is_no_copy_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
