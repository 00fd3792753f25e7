/* A trace that is being mutated, and the mutations. */
#ifndef FUZZ_MUTATOR_EDIT_H
#define FUZZ_MUTATOR_EDIT_H

#include <fxtlint/record.h>

#include "harness/choices.h"
#include "text/buffer.h"

struct edit {
    uint8_t *data;
    size_t length;
    size_t capacity;
    bool big_endian;
    struct fxt_bytes donor;
    struct choices choices;
};

/* Whole words inside the trace; or none, at its end. */
struct span {
    size_t at;
    size_t length;
};

typedef void mutation_fn(struct edit *edit, struct span record);

bool starts_big_endian(struct fxt_bytes trace);

/* Any record but the first, unless there is no other. */
struct span pick_record(struct edit *edit, struct fxt_bytes trace);

uint64_t word_at(const struct edit *edit, size_t at);
void set_word(struct edit *edit, size_t at, uint64_t word);

/* Sets the size field of the header there, wrapping as a careless writer would. */
void set_size(struct edit *edit, size_t at, uint64_t words);

/* Inserts zeros, or returns false if there is no room. */
bool open_gap(struct edit *edit, size_t at, size_t length);
void close_gap(struct edit *edit, size_t at, size_t length);

/* fields.c */
mutation_fn change_header_field, change_inner_field, copy_field, flip_reserved_bit, change_number,
    change_text, resize_record;

/* records.c */
mutation_fn insert_new_record, insert_donor_record, repeat_record, move_record, remove_record,
    wrap_records, damage_bytes, cut_end;

#endif
