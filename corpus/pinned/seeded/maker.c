#include "seeded/maker.h"

#include "core/random.h"
#include "core/words.h"

void start_maker(struct maker *maker, uint64_t seed) {
    maker->seed = fxl_random(&seed);
    maker->bytes.length = 0;
    maker->last = 0;
    maker->time = ONE_OF(maker, 0, 40, 5000000, 5000000, UINT64_C(1) << 40, UINT64_C(1) << 52);
    maker->big_endian = one_in(maker, 8);
    maker->style = (enum style)below(maker, STYLE_MIXED + 1);
    maker->longest_step = ONE_OF(maker, 0, 1, 30, 1000, 1000, 1000000);
    maker->most_arguments = (unsigned)ONE_OF(maker, 0, 0, 1, 2, 5);
}

size_t below(struct maker *maker, size_t bound) {
    return (size_t)(fxl_random(&maker->seed) % bound);
}

bool one_in(struct maker *maker, size_t bound) {
    return below(maker, bound) == 0;
}

uint64_t pick(struct maker *maker, const uint64_t *choices, size_t count) {
    return choices[below(maker, count)];
}

uint64_t around(struct maker *maker, uint64_t number) {
    return number + below(maker, 3) - 1;
}

uint64_t any_number(struct maker *maker, unsigned most_bits) {
    size_t shift = 63 - below(maker, most_bits);
    return fxl_random(&maker->seed) >> shift;
}

const char *letters(void) {
    static char text[MOST_LETTERS + 1];
    for (size_t i = 0; !text[MOST_LETTERS - 1]; i++) {
        text[i] = (char)('a' + i % 23);
    }
    return text;
}

void put_bytes(struct maker *maker, const void *bytes, size_t length) {
    buffer_add(&maker->bytes, bytes, length);
}

void put_word(struct maker *maker, uint64_t word) {
    uint8_t bytes[WORD];
    fxl_store(bytes, word, maker->big_endian);
    put_bytes(maker, bytes, WORD);
}

void put_zeros(struct maker *maker, size_t length) {
    static const uint8_t zeros[4096];
    for (; length > sizeof zeros; length -= sizeof zeros) {
        put_bytes(maker, zeros, sizeof zeros);
    }
    put_bytes(maker, zeros, length);
}

uint64_t word_at(const struct maker *maker, size_t at) {
    return fxl_load(maker->bytes.data + at, maker->big_endian);
}

void set_word(struct maker *maker, size_t at, uint64_t word) {
    fxl_store(maker->bytes.data + at, word, maker->big_endian);
}

void set_field(struct maker *maker, size_t at, enum fxt_field field, uint64_t value) {
    set_word(maker, at, fxl_with_field(word_at(maker, at), field, value & fxt_field_max(field)));
}

void set_size(struct maker *maker, size_t record, uint64_t words) {
    set_field(maker, record, fxl_size_field(word_at(maker, record)), words);
}

size_t words_since(const struct maker *maker, size_t at) {
    return (maker->bytes.length - at) / WORD;
}
