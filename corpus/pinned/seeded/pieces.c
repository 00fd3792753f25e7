/* What framing has to tell apart: records, what passes for them, and sizes that lead astray. */
#include "seeded/maker.h"

#include "core/numbers.h"
#include "core/random.h"
#include "format/records.h"

typedef void put_fn(struct maker *maker);

static size_t draw_count(struct maker *maker) {
    if (one_in(maker, 10)) {
        return (size_t)around(maker, ONE_OF(maker, 7, 8, 16, 32));
    }
    return 1 + below(maker, 4);
}

static void events(struct maker *maker) {
    put_filler(maker, draw_count(maker));
}

static void records(struct maker *maker) {
    for (size_t left = draw_count(maker); left > 0; left--) {
        put_record(maker, draw_kind(maker, any_kind(maker)));
    }
}

static void one_kind(struct maker *maker) {
    enum fxt_kind kind = (enum fxt_kind)(1 + below(maker, FXL_LAST_KIND));
    for (size_t left = draw_count(maker); left > 0; left--) {
        put_record(maker, draw_kind(maker, kind));
    }
}

/* Its size is about the largest that counts as small. */
static void middling_event(struct maker *maker) {
    struct fxt_record event = draw_event(maker, FXT_EVENT_INSTANT);
    size_t start = maker->bytes.length;
    event.name = fxl_inline_string(letters(), 0);
    put_record(maker, event);
    size_t words = (size_t)around(maker, 64) - (size_t)fxl_min(words_since(maker, start), 60);
    maker->bytes.length = start;
    event.name = fxl_inline_string(letters(), words * WORD);
    put_record(maker, event);
}

static void definitions(struct maker *maker) {
    for (size_t left = 6 + below(maker, 5); left > 0; left--) {
        put_record(maker, fxl_string_record(5, letters(), 3));
    }
}

static void repeat_from(struct maker *maker, size_t start) {
    size_t length = maker->bytes.length - start;
    uint64_t step = length >= 2 * WORD ? ONE_OF(maker, 0, 0, 1, 500) : 0;
    for (size_t left = length < 200 ? draw_count(maker) : 1; left > 0; left--) {
        size_t at = maker->bytes.length;
        put_zeros(maker, length);
        memcpy(maker->bytes.data + at, maker->bytes.data + at - length, length);
        if (step) {
            set_word(maker, at + WORD, word_at(maker, at + WORD) + step);
        }
    }
}

static void repeated_record(struct maker *maker) {
    put_record(maker, draw_kind(maker, any_kind(maker)));
    repeat_from(maker, maker->last);
}

static void repeated_mistake(struct maker *maker) {
    put_mistaken_record(maker);
    repeat_from(maker, maker->last);
}

static void arguments(struct maker *maker) {
    enum style style = maker->style;
    maker->style = STYLE_MIXED;
    for (size_t left = 1 + below(maker, 3); left > 0; left--) {
        put_argument(maker, draw_argument(maker));
    }
    maker->style = style;
}

/* Numbers of 1, 2, 4 or 8 bytes. */
static void table(struct maker *maker) {
    unsigned width = (unsigned)ONE_OF(maker, 8, 16, 32, 32, 64, 64, 64);
    uint64_t mask = (UINT64_C(2) << (3 + below(maker, width == 8 ? 5 : 13))) - 1;
    uint64_t base = width == 64 && one_in(maker, 4) ? any_number(maker, 48) : 0;
    for (size_t left = 3 * draw_count(maker); left > 0; left--) {
        uint64_t word = base;
        for (unsigned shift = 0; shift < 64; shift += width) {
            word += (fxl_random(&maker->seed) & mask) << shift;
        }
        put_word(maker, word);
    }
}

/* Small numbers that each read as a header, and lead to the next. */
static void chained_numbers(struct maker *maker) {
    bool pairs = one_in(maker, 3);
    size_t first_type = one_in(maker, 3) ? 11 : 0;
    for (size_t left = 1 + below(maker, 7); left > 0; left--) {
        uint64_t words = one_in(maker, 8) ? 31 + below(maker, 8) : 1 + below(maker, 10);
        uint64_t header = words << 4 | (first_type + below(maker, 15 - first_type));
        put_word(maker, header | (pairs ? (uint64_t)below(maker, 200) << 32 : 0));
        size_t bound = (size_t)ONE_OF(maker, 1, 64, 256, 1 << 20);
        for (; words > 1; words--) {
            put_word(maker, below(maker, bound));
        }
    }
}

static void fill(struct maker *maker) {
    uint64_t word = any_number(maker, 64);
    word = fxl_with_field(word, FXT_F_RECORD_SIZE, 1 + below(maker, 4));
    for (size_t left = 2 * draw_count(maker); left > 0; left--) {
        put_word(maker, word);
    }
}

static size_t draw_size(struct maker *maker) {
    if (one_in(maker, 12)) {
        size_t unit = (size_t)ONE_OF(maker, 1, WORD);
        return (size_t)around(maker, ONE_OF(maker, 256, 512) / unit) * unit;
    }
    return one_in(maker, 4) ? 1 + below(maker, 20) : WORD * (1 + below(maker, 4));
}

static void zeros(struct maker *maker) {
    put_zeros(maker, draw_size(maker));
}

static void noise(struct maker *maker) {
    size_t zeros_in_8 = (size_t)ONE_OF(maker, 0, 0, 3, 5);
    for (size_t left = draw_size(maker); left > 0; left--) {
        uint8_t byte = (uint8_t)(below(maker, 8) < zeros_in_8 ? 0 : below(maker, 256));
        put_bytes(maker, &byte, 1);
    }
}

static void text(struct maker *maker) {
    size_t at = maker->bytes.length;
    put_bytes(maker, letters(), draw_size(maker));
    maker->bytes.data[at] = (uint8_t)ONE_OF(maker, 'a', '\n', '\t', 0x1f, ' ', '~', 0x7f);
}

static void cut_record(struct maker *maker) {
    put_record(maker, draw_kind(maker, any_kind(maker)));
    size_t lost = below(maker, maker->bytes.length - maker->last);
    maker->bytes.length -= one_in(maker, 3) ? lost : lost / WORD * WORD;
}

static void another_time(struct maker *maker) {
    uint64_t step = UINT64_C(1) << ONE_OF(maker, 4, 10, 13, 20, 36, 36, 52, 63);
    step = around(maker, step);
    maker->time = one_in(maker, 2) && step < maker->time ? maker->time - step : maker->time + step;
    events(maker);
}

static void another_trace(struct maker *maker) {
    bool swaps = one_in(maker, 6);
    maker->big_endian ^= swaps;
    put_word(maker, FXT_MAGIC);
    for (size_t left = below(maker, 4); left > 0; left--) {
        put_record(maker, draw_kind(maker, (enum fxt_kind)ONE_OF(maker, FXT_KIND_PROVIDER_INFO,
                                                                 FXT_KIND_PROVIDER_SECTION,
                                                                 FXT_KIND_INITIALIZATION,
                                                                 FXT_KIND_EVENT)));
    }
    maker->big_endian ^= swaps;
}

/* A writer was killed, and the next one appended to its file. */
static void cut_and_restart(struct maker *maker) {
    put_record(maker, draw_kind(maker, any_kind(maker)));
    put_filler(maker, below(maker, 2));
    cut_record(maker);
    if (one_in(maker, 2)) {
        put_prologue(maker);
    }
    events(maker);
}

static void stale_events(struct maker *maker) {
    uint64_t now = maker->time;
    maker->time -= any_number(maker, 24) % (now + 1);
    put_filler(maker, 3 + below(maker, 6));
    maker->time = now;
}

/* A header whose size takes in some of these, or ends a little before or after them. */
static void cover(struct maker *maker, size_t header) {
    static put_fn *const contents[] = {events,  events, events,        records,        stale_events,
                                       zeros,   table,  arguments,     stale_events,   noise,
                                       records, fill,   another_trace, repeated_record};
    for (size_t left = (size_t)ONE_OF(maker, 0, 1, 1, 1, 2, 2, 3); left > 0; left--) {
        contents[below(maker, COUNT_OF(contents))](maker);
    }
    uint64_t words = words_since(maker, header);
    words = one_in(maker, 3) ? words + below(maker, 7) - 3 : words;
    set_size(maker, header, one_in(maker, 8) ? around(maker, 65) : words);
    maker->last = header;
}

static void oversized_record(struct maker *maker) {
    struct fxt_record record = draw_kind(maker, any_kind(maker));
    if (record.kind == FXT_KIND_EVENT && one_in(maker, 4)) {
        record.as.event.type = (uint8_t)(FXT_EVENT_FLOW_END + below(maker, 3));
    }
    put_record(maker, record);
    cover(maker, maker->last);
}

static void unassigned_record(struct maker *maker) {
    size_t header = maker->bytes.length;
    uint64_t rest = one_in(maker, 3) ? 0 : any_number(maker, 48) << 16;
    put_word(maker, rest | ONE_OF(maker, 0, 8, 10, 11, 11, 12, 12, 15));
    if (fxl_size_field(word_at(maker, header)) == FXT_F_LARGE_SIZE && one_in(maker, 2)) {
        set_field(maker, header, FXT_F_LARGE_TYPE, FXT_LARGE_TYPE_BLOB);
    }
    cover(maker, header);
}

static void padding(struct maker *maker) {
    put_word(maker, 0);
    cover(maker, maker->bytes.length - WORD);
    if (one_in(maker, 4)) {
        definitions(maker);
    }
}

static void blob_of_records(struct maker *maker) {
    size_t header = maker->bytes.length;
    put_word(maker, FXT_RECORD_BLOB | fxt_field_put(FXT_F_BLOB_TYPE, below(maker, 3)));
    put_bytes(maker, letters(), WORD * below(maker, 3));
    cover(maker, header);
    uint64_t words = fxl_record_words(word_at(maker, header)) - 1;
    set_field(maker, header, FXT_F_BLOB_LENGTH, words * WORD);
    if (one_in(maker, 3)) {
        set_size(maker, header, ONE_OF(maker, 0, 1, words + 2, words + 65, words + 66));
    }
}

static void sizes_in_bytes(struct maker *maker) {
    for (size_t left = 1 + below(maker, 3); left > 0; left--) {
        put_record(maker, draw_kind(maker, any_kind(maker)));
        set_size(maker, maker->last, maker->bytes.length - maker->last);
    }
}

void put_pieces(struct maker *maker, size_t *starts, size_t count) {
    static put_fn *const all[] = {records,
                                  one_kind,
                                  repeated_record,
                                  repeated_mistake,
                                  arguments,
                                  table,
                                  chained_numbers,
                                  fill,
                                  zeros,
                                  noise,
                                  put_mistaken_record,
                                  put_mistaken_record,
                                  text,
                                  cut_record,
                                  cut_and_restart,
                                  cut_and_restart,
                                  another_time,
                                  another_trace,
                                  oversized_record,
                                  oversized_record,
                                  unassigned_record,
                                  padding,
                                  blob_of_records,
                                  sizes_in_bytes,
                                  chained_numbers,
                                  middling_event};
    /* With few kinds to a trace, each kind meets itself and each other one often. */
    put_fn *chosen[4] = {events};
    for (size_t i = 1; i < COUNT_OF(chosen); i++) {
        chosen[i] = all[below(maker, COUNT_OF(all))];
    }
    for (size_t i = 0; i < count; i++) {
        starts[i] = maker->bytes.length;
        chosen[below(maker, COUNT_OF(chosen))](maker);
    }
}
