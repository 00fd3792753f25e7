/* Mutations of whole records, and the damage that a crash or a bad copy does. */
#include <stdlib.h>
#include <string.h>

#include "format/encoder.h"
#include "format/kinds.h"
#include "format/layout.h"
#include "mutator/edit.h"
#include "writer/tests/draw.h"

enum {
    MOST_NEW_BYTES = 400,
    MOST_DAMAGED_BYTES = 80
};

static size_t pick_boundary(struct edit *edit) {
    struct span record = pick_record(edit, (struct fxt_bytes){edit->data, edit->length});
    return record.at + (choose_one_in(&edit->choices, 4) && record.at ? 0 : record.length);
}

static void insert(struct edit *edit, size_t at, const uint8_t *bytes, size_t length) {
    if (length && open_gap(edit, at, length)) {
        memcpy(edit->data + at, bytes, length);
    }
}

static bool next_byte(void *context, uint8_t *byte) {
    *byte = (uint8_t)choose_word(context);
    return true;
}

static void make_inline(struct fxt_string *string) {
    string->ref = string->ref || !string->length ? string->ref : FXT_INLINE_STRING;
}

/* Valid until the next is drawn. */
static struct fxt_record draw_any_record(struct edit *edit) {
    static struct draw draw;
    if (!draw.source) {
        draw_start(&draw, next_byte, NULL);
    }
    draw.context = &edit->choices;
    size_t kind = choose_below(&edit->choices, 2 * FXL_LAST_KIND);
    struct fxt_record record =
        draw_record(&draw, kind <= FXL_LAST_KIND ? (enum fxt_kind)kind : FXT_KIND_EVENT);
    draw.context = NULL;
    make_inline(&record.category);
    make_inline(&record.name);
    for (size_t i = 0; i < record.argument_count; i++) {
        make_inline(&draw.arguments[i].name);
        if (draw.arguments[i].type == FXT_ARG_STRING) {
            make_inline(&draw.arguments[i].as.string);
        }
    }
    return record;
}

static void insert_encoded(struct edit *edit, size_t at, const struct fxt_record *record) {
    struct fxt_text_buffer bytes = {0};
    struct fxl_sink sink = {fxt_text_append, &bytes, edit->big_endian};
    struct fxl_misfit misfit;
    if (fxl_encode(record, &sink, &misfit) == FXL_ENCODED) {
        insert(edit, at, bytes.data, bytes.length);
    }
    free(bytes.data);
}

void insert_new_record(struct edit *edit, struct span record) {
    for (int attempt = 0; attempt < 8; attempt++) {
        struct fxt_record drawn = draw_any_record(edit);
        struct fxl_misfit misfit;
        uint64_t words = fxl_measure(&drawn, &misfit);
        if (words > 0 && words <= MOST_NEW_BYTES / FXT_WORD_BYTES) {
            insert_encoded(edit, record.at + record.length, &drawn);
            return;
        }
    }
}

void insert_donor_record(struct edit *edit, struct span record) {
    struct span given = pick_record(edit, edit->donor);
    if (given.length) {
        insert(edit, record.at + record.length, edit->donor.data + given.at, given.length);
    } else {
        insert_new_record(edit, record);
    }
}

/* Returns where the original is afterwards, or SIZE_MAX if there is no room for a copy. */
static size_t copy_record(struct edit *edit, struct span record, size_t to) {
    if (!open_gap(edit, to, record.length)) {
        return SIZE_MAX;
    }
    size_t from = record.at + (to <= record.at ? record.length : 0);
    memcpy(edit->data + to, edit->data + from, record.length);
    return from;
}

/* Now and then often enough to make a table or a stack grow. */
void repeat_record(struct edit *edit, struct span record) {
    size_t copies = choose_one_in(&edit->choices, 8) ? choose_below(&edit->choices, 70) : 1;
    size_t to = pick_boundary(edit);
    size_t counted = choose_below(&edit->choices, record.length / FXT_WORD_BYTES) * FXT_WORD_BYTES;
    for (size_t i = 0; i < copies; i++) {
        record.at = copy_record(edit, record, to);
        if (record.at == SIZE_MAX) {
            return;
        }
        uint64_t step = counted ? i : fxt_field_put(FXT_F_STRING_INDEX, i);
        set_word(edit, to + counted, word_at(edit, to + counted) + step);
    }
}

void move_record(struct edit *edit, struct span record) {
    size_t original = copy_record(edit, record, pick_boundary(edit));
    if (original != SIZE_MAX) {
        close_gap(edit, original, record.length);
    }
}

void remove_record(struct edit *edit, struct span record) {
    close_gap(edit, record.at, record.length);
}

/* Records inside a record are what misleads a search for lost framing. */
void wrap_records(struct edit *edit, struct span record) {
    size_t end = pick_boundary(edit);
    end = end > record.at ? end : edit->length - (edit->length - record.at) % FXT_WORD_BYTES;
    struct fxt_bytes inner = {edit->data + record.at, end - record.at};
    struct fxt_record outer = {.kind = FXT_KIND_PADDING};
    switch (choose_below(&edit->choices, 4)) {
    case 0:
        set_size(edit, record.at, inner.length / FXT_WORD_BYTES);
        return;
    case 1:
        outer.extra = inner;
        break;
    default:
        outer.kind = choose_one_in(&edit->choices, 2) ? FXT_KIND_BLOB : FXT_KIND_BARE_LARGE_BLOB;
        outer.as.blob.type = outer.kind == FXT_KIND_BLOB ? FXT_BLOB_DATA : 0;
        outer.as.blob.payload = inner;
        break;
    }
    insert_encoded(edit, end, &outer);
    if (choose_one_in(&edit->choices, 2)) {
        close_gap(edit, record.at, inner.length);
    }
}

void damage_bytes(struct edit *edit, struct span record) {
    struct choices *choices = &edit->choices;
    size_t unit = choose_one_in(choices, 2) ? FXT_WORD_BYTES : 1;
    size_t at = choose_one_in(choices, 8) ? 0 : record.at + choose_below(choices, record.length);
    size_t length = (1 + choose_below(choices, MOST_DAMAGED_BYTES / unit)) * unit;
    at -= at % unit;
    length = length < edit->length - at ? length : edit->length - at;
    switch (choose_below(choices, 4)) {
    case 0:
        close_gap(edit, at, length);
        break;
    case 1:
        open_gap(edit, at, length);
        break;
    case 2:
        memset(edit->data + at, 0, length);
        break;
    default:
        for (size_t i = 0; i < length; i++) {
            next_byte(choices, &edit->data[at + i]);
        }
        break;
    }
}

void cut_end(struct edit *edit, struct span record) {
    edit->length = record.at + choose_below(&edit->choices, record.length + 1);
    if (choose_one_in(&edit->choices, 3)) {
        open_gap(edit, edit->length, choose_below(&edit->choices, MOST_DAMAGED_BYTES));
    }
}
