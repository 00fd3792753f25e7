/* The walk across its window's edges, and over buffers that fail or change. */
#include <stdlib.h>

#include "core/words.h"
#include "engine.h"
#include "support/check.h"

enum {
    SIZE = 2 << 20,
    START = sizeof(struct fxl_buffer_header)
};

struct tape {
    uint8_t *bytes;
    size_t length;
    size_t skips;
    struct fxl_skip last_skip;
    size_t calls_left;
};

static bool on_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                       uint64_t count) {
    struct tape *tape = context;
    (void)offset;
    (void)count;
    memcpy(tape->bytes + tape->length, bytes, length);
    tape->length += length;
    return --tape->calls_left != 0;
}

static bool on_skip(void *context, const struct fxl_skip *skip) {
    struct tape *tape = context;
    tape->skips++;
    tape->last_skip = *skip;
    return true;
}

static enum fxl_walked walk(struct fxl_buffer buffer, struct fxl_region region, bool big_endian,
                            struct tape *tape) {
    struct fxl_walker *walker = fxl_walker_new();
    const struct fxl_buffer_head head = {.chunked = true, .big_endian = big_endian};
    tape->bytes = resize(NULL, SIZE);
    enum fxl_walked walked =
        fxl_walk(walker, &buffer, &head, &region, &(struct fxl_visitor){on_records, on_skip, tape});
    fxl_walker_free(walker);
    return walked;
}

/* A blob whose content confirms its size. */
static size_t put_blob(uint8_t *bytes, uint64_t words, bool big_endian) {
    memset(bytes, 0xab, (size_t)words * 8);
    if (words > FXT_MAX_RECORD_WORDS) {
        fxl_store(bytes, FXT_RECORD_LARGE | words << 4 | UINT64_C(1) << 40, big_endian);
        fxl_store(bytes + 8, 0, big_endian);
        fxl_store(bytes + 16, (words - 3) * 8, big_endian);
    } else {
        fxl_store(bytes, fxl_filler_header(words) + (1 << 16), big_endian);
    }
    return (size_t)words * 8;
}

/* Returns the end. `wanted` gets the records that are no fillers. */
static size_t fill(uint8_t *bytes, struct tape *wanted, uint64_t seed, bool big_endian) {
    size_t at = START;
    while (at < SIZE - FXL_MAX_BUFFER_RECORD_BYTES) {
        size_t choice = random_below(&seed, 3000);
        size_t size = 16;
        if (choice < 2) {
            size = put_blob(bytes + at, FXL_MAX_BUFFER_RECORD_BYTES / 8 >> choice, big_endian);
        } else if (choice < 40) {
            size = put_blob(bytes + at, 1 + random_below(&seed, FXT_MAX_RECORD_WORDS), big_endian);
        } else {
            fxl_store(bytes + at, 0x0002000201000024, big_endian);
            fxl_store(bytes + at + 8, at, big_endian);
        }
        if (choice >= 20 && choice < 60) {
            fxl_store(bytes + at, fxl_filler_header(size / 8), big_endian);
        } else {
            (void)on_records(wanted, at, bytes + at, size, 1);
        }
        at += size;
    }
    return at;
}

static void records_of_every_size_cross_the_window(void **state) {
    (void)state;
    uint8_t *bytes = resize(NULL, SIZE);
    for (uint64_t seed = 0; seed < 16; seed++) {
        struct tape wanted = {.bytes = resize(NULL, SIZE)};
        struct tape found = {0};
        size_t end = fill(bytes, &wanted, seed, seed & 1);
        struct fxl_region region = {START, end, .unsettled = seed & 2 ? end - START : 0};
        assert_int_equal(
            walk((struct fxl_buffer){fxl_read_memory, bytes, SIZE}, region, seed & 1, &found),
            FXL_WALKED);
        assert_int_equal(found.skips, 0);
        assert_int_equal(found.length, wanted.length);
        assert_true(memcmp(found.bytes, wanted.bytes, wanted.length) == 0);
        free(found.bytes);
        free(wanted.bytes);
    }
    free(bytes);
}

static void a_record_past_the_limit_is_skipped(void **state) {
    (void)state;
    uint8_t *bytes = resize(NULL, SIZE);
    size_t size = put_blob(bytes, FXL_MAX_BUFFER_RECORD_BYTES / 8 + 1, false);
    size_t end = size + put_blob(bytes + size, 3, false);
    struct tape found = {0};
    assert_int_equal(walk((struct fxl_buffer){fxl_read_memory, bytes, end},
                          (struct fxl_region){.end = SIZE}, false, &found),
                     FXL_WALKED);
    assert_int_equal(found.last_skip.cause, FXL_SKIP_OVERRUN);
    assert_int_equal(found.last_skip.length, size);
    assert_int_equal(found.length, 24);
    free(found.bytes);
    free(bytes);
}

static bool read_first_half(void *context, uint64_t offset, void *bytes, size_t length) {
    return offset + length <= SIZE / 2 && fxl_read_memory(context, offset, bytes, length);
}

static void a_failed_read_or_the_visitor_ends_the_walk(void **state) {
    (void)state;
    uint8_t *bytes = resize(NULL, SIZE);
    struct tape wanted = {.bytes = resize(NULL, SIZE)};
    struct fxl_region region = {.start = START, .end = fill(bytes, &wanted, 1, false)};
    struct tape cut = {0};
    struct tape stopped = {.calls_left = 1};
    assert_int_equal(walk((struct fxl_buffer){read_first_half, bytes, SIZE}, region, false, &cut),
                     FXL_WALK_UNREADABLE);
    assert_int_equal(cut.skips, 0);
    assert_true(cut.length != 0 && memcmp(cut.bytes, wanted.bytes, cut.length) == 0);
    assert_int_equal(
        walk((struct fxl_buffer){fxl_read_memory, bytes, SIZE}, region, false, &stopped),
        FXL_WALK_STOPPED);
    assert_int_equal(stopped.calls_left, 0);
    free(stopped.bytes);
    free(cut.bytes);
    free(wanted.bytes);
    free(bytes);
}

struct live {
    struct engine engine;
    void (*change)(struct fxl_buffer_header *header);
    size_t changes_left;
};

/* The provider acts while the halves are read. */
static bool read_live(void *context, uint64_t offset, void *bytes, size_t length) {
    struct live *live = context;
    if (offset == fxl_half_start(&live->engine.header, 0) && live->changes_left != 0) {
        live->changes_left--;
        live->change(&live->engine.header);
    }
    return fxl_read_memory(engine_buffer(&live->engine).context, offset, bytes, length);
}

static void write_on(struct fxl_buffer_header *header) {
    header->durable_data_end += 16;
    header->rolling_data_end[0] += 16;
    header->rolling_data_end[1] = 0;
}

static void wrap(struct fxl_buffer_header *header) {
    header->wrapped_count++;
}

static void a_live_copy_has_the_earlier_records_and_the_later_definitions(void **state) {
    (void)state;
    static struct live live = {.change = write_on, .changes_left = 1};
    static uint8_t copy[ENGINE_BYTES];
    const struct fxl_buffer buffer = {read_live, &live, ENGINE_BYTES};
    struct fxl_buffer_header header;
    engine_start(&live.engine, FXL_MODE_CIRCULAR);
    live.engine.header.rolling_data_end[0] = live.engine.header.rolling_data_end[1] = 64;
    assert_int_equal(fxl_copy_live_buffer(&buffer, copy), FXL_COPIED);
    memcpy(&header, copy, sizeof header);
    assert_int_equal(header.durable_data_end, 16);
    assert_int_equal(header.rolling_data_end[0], 64);
    assert_int_equal(header.rolling_data_end[1], 0);

    live.change = wrap;
    live.changes_left = 99;
    assert_int_equal(fxl_copy_live_buffer(&buffer, copy), FXL_COPIED);
    assert_int_equal(live.changes_left, 0);
    live.changes_left = 100;
    assert_int_equal(fxl_copy_live_buffer(&buffer, copy), FXL_COPY_RESTLESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_of_every_size_cross_the_window),
        cmocka_unit_test(a_record_past_the_limit_is_skipped),
        cmocka_unit_test(a_failed_read_or_the_visitor_ends_the_walk),
        cmocka_unit_test(a_live_copy_has_the_earlier_records_and_the_later_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
