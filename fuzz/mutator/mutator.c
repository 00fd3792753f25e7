#include "mutator/mutator.h"

#include <string.h>

#include "core/array.h"
#include "core/words.h"
#include "format/layout.h"
#include "mutator/edit.h"

bool starts_big_endian(struct fxt_bytes trace) {
    return trace.length >= FXT_WORD_BYTES && fxl_load(trace.data, true) == FXT_MAGIC;
}

struct span pick_record(struct edit *edit, struct fxt_bytes trace) {
    bool big_endian = starts_big_endian(trace);
    struct span picked = {trace.length, 0};
    size_t seen = 0;
    for (size_t at = 0, length = 0; trace.length - at >= FXT_WORD_BYTES; at += length) {
        uint64_t words = fxl_record_words(fxl_load(trace.data + at, big_endian));
        bool fits = words > 0 && words <= (trace.length - at) / FXT_WORD_BYTES;
        length = (fits ? (size_t)words : 1) * FXT_WORD_BYTES;
        if (choose_one_in(&edit->choices, seen++)) {
            picked = (struct span){at, length};
        }
    }
    return picked;
}

uint64_t word_at(const struct edit *edit, size_t at) {
    return fxl_load(edit->data + at, edit->big_endian);
}

void set_word(struct edit *edit, size_t at, uint64_t word) {
    fxl_store(edit->data + at, word, edit->big_endian);
}

void set_size(struct edit *edit, size_t at, uint64_t words) {
    uint64_t header = word_at(edit, at);
    enum fxt_field field = fxl_size_field(header);
    uint64_t mask = fxl_field_mask(field);
    set_word(edit, at, (header & ~mask) | (fxt_field_put(field, words) & mask));
}

bool open_gap(struct edit *edit, size_t at, size_t length) {
    if (edit->length + length > edit->capacity) {
        return false;
    }
    memmove(edit->data + at + length, edit->data + at, edit->length - at);
    memset(edit->data + at, 0, length);
    edit->length += length;
    return true;
}

void close_gap(struct edit *edit, size_t at, size_t length) {
    memmove(edit->data + at, edit->data + at + length, edit->length - at - length);
    edit->length -= length;
}

static void mutate_once(struct edit *edit) {
    /* Those that keep the framing come more often: the engines break it well enough. */
    static mutation_fn *const mutations[] = {
        change_header_field, change_header_field, change_header_field, change_inner_field,
        change_inner_field,  copy_field,          flip_reserved_bit,   change_number,
        change_number,       change_number,       change_text,         resize_record,
        insert_new_record,   insert_new_record,   insert_new_record,   insert_donor_record,
        repeat_record,       repeat_record,       move_record,         remove_record,
        remove_record,       wrap_records,        damage_bytes,        cut_end};
    struct span record = pick_record(edit, (struct fxt_bytes){edit->data, edit->length});
    size_t choice = choose_below(&edit->choices, COUNT_OF(mutations));
    if (record.length == 0) {
        if (open_gap(edit, 0, FXT_WORD_BYTES)) {
            set_word(edit, 0, FXT_MAGIC);
        }
    } else if (edit->length > edit->capacity) {
        remove_record(edit, record);
    } else {
        mutations[choice](edit, record);
    }
}

size_t mutate_trace(uint8_t *data, size_t length, size_t capacity, struct fxt_bytes donor,
                    uint64_t seed) {
    struct edit edit = {.length = length, .capacity = capacity, .donor = donor, .choices = {seed}};
    edit.data = data;
    edit.big_endian = starts_big_endian((struct fxt_bytes){data, length});
    do {
        mutate_once(&edit);
    } while (choose_one_in(&edit.choices, 3));
    return edit.length < capacity ? edit.length : capacity;
}
