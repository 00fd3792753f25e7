/* Mutations inside one record. */
#include "core/array.h"
#include "format/layout.h"
#include "mutator/edit.h"

static size_t pick_word(struct edit *edit, struct span record, size_t first) {
    size_t words = record.length / FXT_WORD_BYTES;
    size_t word = words > first ? first + choose_below(&edit->choices, words - first) : 0;
    return record.at + word * FXT_WORD_BYTES;
}

static struct span pick_other_record(struct edit *edit) {
    return pick_record(edit, (struct fxt_bytes){edit->data, edit->length});
}

static enum fxt_field pick_field(struct edit *edit, enum fxl_layout_id id) {
    const struct fxtlint_field *fields = fxl_layouts[id].fields;
    size_t count = 0;
    while (fields[count].label) {
        count++;
    }
    const struct fxtlint_field *field = &fields[choose_below(&edit->choices, count)];
    return (enum fxt_field)(field->low | field->high << 8);
}

static uint64_t pick_value(struct edit *edit, uint64_t old, uint64_t max) {
    uint64_t small = choose_below(&edit->choices, 3);
    uint64_t top_bit = max / 2 + 1;
    switch (choose_below(&edit->choices, 8)) {
    case 0:
        return small;
    case 1:
        return max - small;
    case 2:
        return top_bit + choose_below(&edit->choices, 18) - 1;
    case 3:
        return old + 1 + small;
    case 4:
        return old - 1 - small;
    case 5:
        return choose_word(&edit->choices) >> 24 * small;
    default:
        return choose_below(&edit->choices, 16);
    }
}

static void set_field(struct edit *edit, size_t at, enum fxt_field field, uint64_t value) {
    uint64_t mask = fxl_field_mask(field);
    set_word(edit, at, (word_at(edit, at) & ~mask) | (fxt_field_put(field, value) & mask));
}

static void change_field(struct edit *edit, size_t at, enum fxl_layout_id layout) {
    enum fxt_field field = pick_field(edit, layout);
    uint64_t old = fxt_field_get(word_at(edit, at), field);
    set_field(edit, at, field, pick_value(edit, old, fxt_field_max(field)));
}

/* A word that has fields and is not the header, or else the header. The decoder could tell which
 * those are, but a fault in it would then crash the mutator and lose the input. */
static enum fxl_layout_id pick_inner_word(struct edit *edit, struct span record, size_t *at) {
    enum fxl_layout_id outer = fxl_record_layout(word_at(edit, record.at));
    for (int attempt = 0; attempt < 8; attempt++) {
        *at = pick_word(edit, record, 1);
        uint64_t word = word_at(edit, *at);
        uint64_t size = fxt_field_get(word, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
        if ((outer == LAYOUT_LARGE_BLOB || outer == LAYOUT_BARE_LARGE_BLOB) &&
            *at == record.at + FXT_WORD_BYTES) {
            return LAYOUT_LARGE_METADATA;
        }
        if (*at > record.at && size > 0 && *at + size <= record.at + record.length) {
            return fxl_argument_layout(word);
        }
    }
    *at = record.at;
    return outer;
}

void change_header_field(struct edit *edit, struct span record) {
    change_field(edit, record.at, fxl_record_layout(word_at(edit, record.at)));
}

void change_inner_field(struct edit *edit, struct span record) {
    size_t at = 0;
    enum fxl_layout_id layout = pick_inner_word(edit, record, &at);
    change_field(edit, at, layout);
}

/* Makes a reference meet a definition, or two records agree on an id. */
void copy_field(struct edit *edit, struct span record) {
    uint64_t source = word_at(edit, pick_other_record(edit).at);
    uint64_t value = fxt_field_get(source, pick_field(edit, fxl_record_layout(source)));
    set_field(edit, record.at, pick_field(edit, fxl_record_layout(word_at(edit, record.at))),
              value);
}

void flip_reserved_bit(struct edit *edit, struct span record) {
    size_t at = record.at;
    enum fxl_layout_id layout = choose_one_in(&edit->choices, 2)
                                    ? pick_inner_word(edit, record, &at)
                                    : fxl_record_layout(word_at(edit, at));
    uint64_t from_bit = fxl_layouts[layout].reserved & UINT64_MAX
                                                           << choose_below(&edit->choices, 64);
    set_word(edit, at, word_at(edit, at) ^ (from_bit & (0 - from_bit)));
}

/* Times and ids matter by how they compare with those of other records. */
void change_number(struct edit *edit, struct span record) {
    size_t at = pick_word(edit, record, 1);
    uint64_t other = word_at(edit, pick_word(edit, pick_other_record(edit), 1));
    set_word(edit, at,
             choose_one_in(&edit->choices, 2) ? other + choose_below(&edit->choices, 3) - 1
                                              : pick_value(edit, word_at(edit, at), UINT64_MAX));
}

void change_text(struct edit *edit, struct span record) {
    static const char *const texts[] = {
        "\xff",     "\xc0\x80",         "\xe2\x82",     "\xed\xa0\x80",
        "\xc2\x9b", "\xf4\x90\x80\x80", "\xe2\x80\x8f", "\xf0\x9f\x98\x80",
        "\x1b[2J",  "\"\\\n",           "%n",           "process"};
    const char *text = texts[choose_below(&edit->choices, COUNT_OF(texts))];
    size_t at = pick_word(edit, record, 1) + choose_below(&edit->choices, FXT_WORD_BYTES);
    for (; *text && at < record.at + record.length; at++) {
        edit->data[at] = (uint8_t)*text++;
    }
}

/* Adds or removes a word, and keeps the size field true. */
void resize_record(struct edit *edit, struct span record) {
    size_t words = record.length / FXT_WORD_BYTES;
    size_t at = pick_word(edit, record, 1);
    if (words > 1 && choose_one_in(&edit->choices, 2)) {
        close_gap(edit, at, FXT_WORD_BYTES);
        set_size(edit, record.at, words - 1);
    } else if (open_gap(edit, at + FXT_WORD_BYTES, FXT_WORD_BYTES)) {
        set_size(edit, record.at, words + 1);
    }
}
