/* The short paths write what the plan would. A twin writer is kept off them by a buffer that holds
 * no event, and must give the same statuses and the same bytes. */
#include <stdlib.h>

#include "core/array.h"
#include "core/random.h"
#include "core/words.h"
#include "writer/state.h"
#include "writer/tests/draw.h"
#include "writer/tests/trace.h"

struct side {
    struct fxtwriter *writer;
    uint64_t hash; /* of all bytes so far */
};

static struct side fast;
static struct side twin;

static bool add_to_hash(void *context, const uint8_t *bytes, size_t length) {
    struct side *side = context;
    for (size_t i = 0; i < length; i++) {
        side->hash = (side->hash ^ bytes[i]) * UINT64_C(0x100000001b3);
    }
    return true;
}

static void open_side(struct side *side, struct fxtwriter_config config) {
    config.flush = add_to_hash;
    config.context = side;
    side->hash = 1;
    assert_ok(fxtwriter_new(&side->writer, &config));
    assert_ok(fxtwriter_provider(side->writer, 1, "p", SECOND));
}

static void open_both(unsigned flags, size_t buffer_size, size_t memory_size) {
    struct fxtwriter_config config = {
        .flags = flags, .buffer_size = buffer_size, .memory_size = memory_size};
    open_side(&fast, config);
    config.buffer_size = FXT_WORD_BYTES;
    open_side(&twin, config);
}

static void close_both(void) {
    assert_ok(fxtwriter_close(fast.writer));
    assert_ok(fxtwriter_close(twin.writer));
    assert_int_equal(fast.hash, twin.hash);
}

/* Gives the twin the record that stands for the call, and returns whether both accepted it. */
static bool agree(enum fxtwriter_status status, const struct fxt_record *record, bool exact) {
    assert_int_equal(status,
                     (exact ? fxtwriter_write_exact : fxtwriter_write)(twin.writer, record));
    assert_int_equal(fxtwriter_size(fast.writer), fxtwriter_size(twin.writer));
    return status == FXTWRITER_OK;
}

static bool next_byte(void *seed, uint8_t *byte) {
    *byte = (uint8_t)fxl_random(seed);
    return true;
}

static void random_records_come_out_alike(void **state) {
    static const enum fxt_kind others[] = {FXT_KIND_STRING, FXT_KIND_THREAD, FXT_KIND_PROVIDER_INFO,
                                           FXT_KIND_PROVIDER_SECTION, FXT_KIND_INITIALIZATION};
    static const size_t memory_sizes[] = {1 << 20, 2000, FXTWRITER_MIN_MEMORY};
    static struct draw draw;
    unsigned accepted = 0;
    uint64_t seed = 1;
    (void)state;
    draw_start(&draw, next_byte, &seed);
    for (unsigned trace = 0; trace < 24; trace++) {
        open_both(trace % 4, trace % 8 < 4 ? 100000 : 500, memory_sizes[trace % 3]);
        for (unsigned i = 0; i < 400; i++) {
            enum fxt_kind kind = draw_one_in(&draw, 16)
                                     ? others[draw_below(&draw, COUNT_OF(others))]
                                     : FXT_KIND_EVENT;
            struct fxt_record record = draw_record(&draw, kind);
            bool exact = draw_one_in(&draw, 4);
            for (int again = 0; again < 2; again++) { /* the second time, its names are known */
                accepted +=
                    agree((exact ? fxtwriter_write_exact : fxtwriter_write)(fast.writer, &record),
                          &record, exact);
            }
        }
        close_both();
    }
    assert_in_range(accepted, 4000, 16000);
}

static char long_text[FXT_MAX_STRING_BYTES + 2];

/* None of the short ones is also a name. */
static const char *draw_text(uint64_t *seed) {
    static const char *const texts[] = {NULL,           "",     "gr\xc3\xbc\xc3\x9f dich",
                                        "cut \xe2\x82", "\xff", "own"};
    static const size_t long_lengths[] = {65, 1000, 16000, FXT_MAX_STRING_BYTES,
                                          FXT_MAX_STRING_BYTES + 1};
    size_t choice = (size_t)(fxl_random(seed) % 256);
    if (choice < 2 * COUNT_OF(texts)) {
        return texts[choice / 2];
    }
    size_t length = choice < 20 ? long_lengths[choice % COUNT_OF(long_lengths)] : choice % 70;
    return long_text + sizeof long_text - 1 - length;
}

static uint64_t draw_value(uint64_t *seed) {
    static const int64_t edges[] = {INT32_MIN, INT32_MAX, UINT32_MAX, INT64_MAX, 0, 0};
    uint64_t choice = fxl_random(seed) % 256;
    return choice < 3 * COUNT_OF(edges) ? (uint64_t)edges[choice / 3] + choice % 3 - 1 : choice % 2;
}

static unsigned write_site(uint8_t type, size_t count, uint64_t *seed) {
    static const char *const names[] = {"A", "Bb", "", "A name of some length"};
    struct fxtwriter_argument arguments[FXT_MAX_ARGUMENTS + 1];
    struct fxt_argument members[FXT_MAX_ARGUMENTS + 1];
    struct fxtwriter_event event = {
        type, FXTWRITER_THREAD(1, 2), FXTWRITER_NAME("C"), FXTWRITER_NAME("N"), arguments, count};
    struct fxt_record record = {FXT_KIND_EVENT,       .thread = {1, 2},     .category = TEXT("C"),
                                .name = TEXT("N"),    .arguments = members, .argument_count = count,
                                .as.event.type = type};
    unsigned accepted = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t kind = (uint8_t)(fxl_random(seed) % (FXT_ARG_BLOB + 3));
        kind = kind < FXT_ARG_BLOB ? kind : FXT_ARG_STRING;
        const char *name = names[fxl_random(seed) % COUNT_OF(names)];
        arguments[i] = (struct fxtwriter_argument)FXTWRITER_ARGUMENT(kind, name);
        members[i] = (struct fxt_argument){kind, TEXT(name)};
    }
    for (int call = 0; call < 8; call++) {
        for (size_t i = 0; i < count; i++) {
            if (members[i].type == FXT_ARG_STRING) {
                arguments[i].as.text = draw_text(seed);
                members[i].as.string = TEXT(arguments[i].as.text);
            } else if (members[i].type == FXT_ARG_BOOL) {
                arguments[i].as.uint_value = draw_value(seed);
                members[i].as.bool_value = arguments[i].as.uint_value != 0;
            } else {
                members[i].as.uint_value = arguments[i].as.uint_value = draw_value(seed);
            }
        }
        record.timestamp = draw_value(seed);
        record.as.event.end = record.as.event.id = draw_value(seed) + 1;
        accepted +=
            agree(fxtwriter_write_event(fast.writer, &event, record.timestamp, record.as.event.id),
                  &record, false);
    }
    return accepted;
}

static void every_type_and_count_comes_out_alike(void **state) {
    const struct fxt_record own = {FXT_KIND_STRING, .name = TEXT("own"),
                                   .as.definition.index = 900};
    uint64_t seed = 2;
    unsigned accepted = 0;
    (void)state;
    memset(long_text, 'x', sizeof long_text - 1);
    for (unsigned trace = 0; trace < 4; trace++) {
        open_both(0, trace == 3 ? 700 : 100000, trace == 2 ? 900 : 1 << 20);
        if (trace == 1) {
            assert_true(agree(fxtwriter_write(fast.writer, &own), &own, false));
        }
        for (unsigned type = 0; type <= FXT_EVENT_FLOW_END + 1; type++) {
            for (size_t count = 0; count <= FXT_MAX_ARGUMENTS + 1; count++) {
                accepted += write_site((uint8_t)type, count, &seed);
            }
        }
        close_both();
    }
    assert_in_range(accepted, 3000, 6000);
}

static void each_byte_of_a_value_is_checked_and_copied(void **state) {
    char text[80];
    struct fxtwriter_argument argument = FXTWRITER_ARGUMENT(FXT_ARG_STRING, "A");
    struct fxtwriter_event event = {.arguments = &argument, .argument_count = 1};
    struct fxt_argument member = {FXT_ARG_STRING, TEXT("A")};
    const struct fxt_record record = {FXT_KIND_EVENT, .arguments = &member, .argument_count = 1};
    (void)state;
    open_both(0, 1000, 4096);
    argument.as.text = text;
    for (size_t length = 1; length < sizeof text; length++) {
        for (size_t bad = 0; bad <= length; bad++) {
            for (size_t i = 0; i < length; i++) {
                text[i] = (char)(i == bad ? 0x80 : 0x7f - i);
            }
            text[length] = 0;
            member.as.string = TEXT(text);
            assert_int_equal(
                agree(fxtwriter_write_event(fast.writer, &event, 0, 0), &record, false),
                bad == length);
            agree(fxtwriter_write(fast.writer, &record), &record, false);
            text[bad] = 0;
            assert_int_equal(agree(fxtwriter_write(fast.writer, &record), &record, false),
                             bad == length);
        }
    }
    close_both();
}

/* Each path is left something that only the next slower one would read, and refuse. */
static void expect_short_paths(uint8_t type, size_t count, uint8_t last_type, uint64_t time) {
    struct fxtwriter_argument arguments[FXT_MAX_ARGUMENTS];
    struct fxt_argument members[FXT_MAX_ARGUMENTS];
    struct fxtwriter_value values[FXT_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        uint8_t kind = i + 1 == count ? last_type : FXT_ARG_UINT32;
        uint64_t largest = kind == FXT_ARG_INT32  ? INT32_MAX
                           : kind == FXT_ARG_BOOL ? 1
                                                  : UINT32_MAX;
        arguments[i] = (struct fxtwriter_argument)FXTWRITER_ARGUMENT(kind, "A");
        members[i] = (struct fxt_argument){kind, TEXT("A")};
        if (kind != FXT_ARG_STRING && kind != FXT_ARG_NULL) {
            arguments[i].as.uint_value = largest;
        }
        values[i] = (struct fxtwriter_value){kind, arguments[i].as};
    }
    struct fxtwriter_event event = {type, .name = FXTWRITER_NAME("N"), arguments, count};
    const struct fxt_record record = {FXT_KIND_EVENT,          time,
                                      .name = TEXT("N"),       .arguments = members,
                                      .argument_count = count, .as.event = {type, time}};
    struct fxtwriter_prepared prepared;
    start_trace(fxl_host_is_big_endian() ? FXTWRITER_BIG_ENDIAN | FXTWRITER_ALLOW_UNPORTABLE : 0);
    assert_ok(fxtwriter_prepare(writer, &prepared, &record));
    assert_true(fxw_put_known_event(writer, &record, false));
    assert_true(fxw_put_known_event(writer, &record, true));
    for (int call = 0; call < 2; call++) {
        assert_ok(fxtwriter_write_event(writer, &event, time, time));
        assert_ok(fxtwriter_emit(writer, &prepared, type, time, time, values, count));
        event.name.text_ = "\xff";
        prepared.owner_ = 0;
    }
}

static void every_ordinary_event_takes_the_short_paths(void **state) {
    (void)state;
    for (unsigned type = 0; type <= FXT_EVENT_FLOW_END; type++) {
        for (size_t count = 0; count <= FXT_MAX_ARGUMENTS; count++) {
            for (unsigned last = 0; last < FXT_ARG_BLOB; last++) {
                if (type != FXT_EVENT_COUNTER || count > (fxl_is_numeric(last) ? 0 : 1)) {
                    expect_short_paths((uint8_t)type, count, (uint8_t)last,
                                       last % 2 ? INT64_MAX : 0);
                }
            }
        }
    }
}

static int compare_shapes(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Otherwise fxtwriter_emit would take a call with other types than were prepared. */
static void no_two_calls_have_the_same_shape(void **state) {
    enum {
        TYPES = FXT_ARG_BLOB + 1
    };
    static uint64_t shapes[(FXT_EVENT_FLOW_END + 1) * (FXT_MAX_ARGUMENTS + 1) * TYPES * TYPES];
    size_t found = 0;
    (void)state;
    for (unsigned type = 0; type <= FXT_EVENT_FLOW_END; type++) {
        for (size_t count = 0; count <= FXT_MAX_ARGUMENTS; count++) {
            unsigned pairs = count == 0 ? 1 : count == 1 ? TYPES : TYPES * TYPES;
            for (unsigned pair = 0; pair < pairs; pair++) {
                struct fxtwriter_value values[2 + FXT_MAX_ARGUMENTS] = {{0}};
                values[count].type = (uint8_t)(pair / TYPES);
                values[count + 1].type = (uint8_t)(pair % TYPES);
                struct fxtwriter_layout_ layout = fxtwriter_lay_out_(type, values + 2, count);
                assert_true(layout.sound);
                shapes[found++] = layout.shape;
            }
        }
    }
    qsort(shapes, found, sizeof *shapes, compare_shapes);
    for (size_t i = 1; i < found; i++) {
        assert_int_not_equal(shapes[i - 1], shapes[i]);
    }
}

static void a_counter_needs_a_number_among_its_own_arguments(void **state) {
    (void)state;
    for (size_t count = 0; count <= FXT_MAX_ARGUMENTS; count++) {
        for (size_t number = 0; number <= count; number++) {
            struct fxtwriter_argument arguments[FXT_MAX_ARGUMENTS + 1];
            for (size_t i = 0; i <= count; i++) {
                uint8_t type = i == number ? FXT_ARG_INT32 : FXT_ARG_BOOL;
                arguments[i] = (struct fxtwriter_argument)FXTWRITER_ARGUMENT(type, "A");
            }
            struct fxtwriter_event event = {FXT_EVENT_INSTANT, .name = FXTWRITER_NAME("N"),
                                            arguments, count};
            start_trace(0);
            /* The first call defines its references, and the second remembers them. */
            assert_ok(fxtwriter_write_event(writer, &event, 0, 0));
            assert_ok(fxtwriter_write_event(writer, &event, 1, 0));
            event.type = FXT_EVENT_COUNTER;
            assert_int_equal(fxtwriter_write_event(writer, &event, 2, 0),
                             number < count ? FXTWRITER_OK : FXTWRITER_SUSPECT);
            finish_without_warning();
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_records_come_out_alike),
        cmocka_unit_test(every_type_and_count_comes_out_alike),
        cmocka_unit_test(each_byte_of_a_value_is_checked_and_copied),
        cmocka_unit_test(every_ordinary_event_takes_the_short_paths),
        cmocka_unit_test(no_two_calls_have_the_same_shape),
        cmocka_unit_test(a_counter_needs_a_number_among_its_own_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
