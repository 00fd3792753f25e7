#include "cases/mixture.h"

#include <string.h>

#include "core/words.h"

bool exposes(const struct scenario *scenario, const char *type, const char *key) {
    const struct declaration *declaration = scenario->declaration;
    if (declaration->paired && !scenario->for_writer &&
        (strcmp(type, "duration_begin") == 0 || strcmp(type, "duration_end") == 0)) {
        type = "duration_complete";
    }
    return declares_type(declaration, type) &&
           (!key || (key_named(type_named(type), key) && declares_key(declaration, type, key)));
}

bool exposes_argument(const struct scenario *scenario, const char *type, unsigned argument_type) {
    return exposes(scenario, type, "args") &&
           declares_argument_type(scenario->declaration, argument_type) &&
           (fxl_is_numeric(argument_type) || strcmp(type, "counter") != 0);
}

bool is_number(const struct text_type *type, const struct text_key *key) {
    return !holds_bytes(key) && key->value != VALUE_ARGUMENTS &&
           strcmp(key->name, "provider") != 0 && !(is_of_process(type) && key->value == VALUE_TID);
}

uint64_t as_argument_value(unsigned type, uint64_t bits) {
    if (type == FXT_ARG_INT32) {
        return ((bits & UINT32_MAX) ^ UINT64_C(0x80000000)) - UINT64_C(0x80000000);
    }
    if (type == FXT_ARG_UINT32) {
        return bits & UINT32_MAX;
    }
    return type == FXT_ARG_BOOL ? bits & 1 : bits;
}

static uint8_t *scrambled(struct scenario *scenario, uint64_t seed, size_t length) {
    uint8_t *bytes = pool_take(&scenario->pool, length + 1);
    uint64_t state = seed * UINT64_C(0x9e3779b97f4a7c15) + 1;
    for (size_t i = 0; i < length; i++) {
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        bytes[i] = (uint8_t)(state >> 56);
    }
    return bytes;
}

struct fxt_string distinct_text(struct scenario *scenario, uint64_t seed, size_t length) {
    uint8_t *text = scrambled(scenario, seed, length);
    for (size_t i = 0; i < length; i++) {
        text[i] = (uint8_t)('a' + text[i] % 26);
    }
    return (struct fxt_string){.text = (const char *)text, .length = length};
}

struct fxt_bytes distinct_bytes(struct scenario *scenario, uint64_t seed, size_t length) {
    return (struct fxt_bytes){scrambled(scenario, seed, length), length};
}

static struct value varied_value(struct scenario *scenario, const struct text_key *key,
                                 struct value value, unsigned number) {
    if (key->value == VALUE_FRAMES) {
        value.bytes = sample_frames(scenario, number % 5);
    } else if (holds_text(key)) {
        value.bytes = bytes_of(text_of(pool_format(&scenario->pool, "%s %u%s", key->name, number,
                                                   repeated(scenario, ".", number % 11).text)));
    } else if (holds_bytes(key)) {
        value.bytes = distinct_bytes(scenario, number, number % 23);
    } else if (strcmp(key->name, "cpu") == 0) {
        value.number = number % 64;
    } else if (value.number != 0 && (strstr(key->name, "pid") || strstr(key->name, "tid"))) {
        value.number += UINT64_C(10) * (number % 80);
    }
    return value;
}

struct fxt_record varied_sample(struct scenario *scenario, const char *type, unsigned number) {
    struct fxt_record record = sample(scenario, type);
    FOR_EACH_KEY (key, type_named(type)) {
        set_value(&record, key, varied_value(scenario, key, get_value(&record, key), number));
    }
    for (unsigned i = 1; i <= number % 4; i++) {
        unsigned argument_type = (number + i) % (FXT_ARG_BLOB + 1);
        if (exposes_argument(scenario, type, argument_type)) {
            struct fxt_argument argument =
                sample_argument(scenario, argument_type, number % 50 + i);
            argument.name = numbered(scenario, "arg", UINT64_C(4) * number + i);
            add_argument(scenario, &record, argument);
        }
    }
    return record;
}

unsigned put_each_type(struct scenario *scenario, unsigned number) {
    for (const char *const *type = record_types; *type; type++) {
        if (exposes(scenario, *type, NULL)) {
            put_in_context(scenario, varied_sample(scenario, *type, number++));
        }
    }
    return number;
}

struct fxt_string kept_string(struct scenario *scenario, unsigned index, const char *text) {
    return scenario->for_writer ? text_of(text) : define_string(scenario, (uint16_t)index, text);
}

struct fxt_thread kept_thread(struct scenario *scenario, unsigned index, uint64_t pid,
                              uint64_t tid) {
    return scenario->for_writer ? (struct fxt_thread){.pid = pid, .tid = tid}
                                : define_thread(scenario, (uint8_t)index, pid, tid);
}

void need_rates(struct scenario *scenario, const char *type) {
    need(scenario, type, "ts");
    if (scenario->for_writer || !scenario->declaration->nanoseconds) {
        need(scenario, "initialization", "ticks_per_second");
    }
}

struct fxt_bytes filler(struct scenario *scenario, size_t words) {
    uint8_t *bytes = pool_take(&scenario->pool, words * FXT_WORD_BYTES);
    for (size_t i = 0; i < words; i++) {
        fxl_store(bytes + i * FXT_WORD_BYTES, UINT64_C(0x8123812301f4fff4), scenario->big_endian);
    }
    return (struct fxt_bytes){bytes, words * FXT_WORD_BYTES};
}

struct fxt_record unknown_record(struct scenario *scenario, uint64_t header, size_t words) {
    return (struct fxt_record){.kind = FXT_KIND_UNKNOWN,
                               .as.unknown.header = header | fxt_field_put(FXT_F_LARGE_SIZE, words),
                               .extra = filler(scenario, words - 1)};
}

void put_named(struct scenario *scenario, struct fxt_string name) {
    struct fxt_record event = sample(scenario, "instant");
    event.name = name;
    need(scenario, "instant", "name");
    put(scenario, event);
}

void put_on(struct scenario *scenario, struct fxt_thread thread) {
    struct fxt_record event = sample(scenario, "instant");
    event.thread = thread;
    need(scenario, "instant", "tid");
    put(scenario, event);
}

static void add_pattern(struct patterns *patterns, uint64_t value, uint64_t max) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (patterns->items[i] == value) {
            return;
        }
    }
    if (value != 0 && value != max) {
        patterns->items[patterns->count++] = value;
    }
}

struct patterns bit_patterns(uint64_t max) {
    struct patterns patterns = {0};
    for (uint64_t bit = 1; bit & max; bit <<= 1) {
        add_pattern(&patterns, bit, max);
        add_pattern(&patterns, max ^ bit, max);
        add_pattern(&patterns, bit - 1, max);
        add_pattern(&patterns, max ^ (bit - 1), max);
    }
    patterns.items[patterns.count++] = 0;
    patterns.items[patterns.count++] = max;
    return patterns;
}
