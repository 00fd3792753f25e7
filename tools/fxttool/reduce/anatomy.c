#include "fxttool/reduce/anatomy.h"

#include "format/layout.h"

/* Each function that returns false has met something that does not fit before `end`. */
struct walk {
    const struct trace *trace;
    struct anatomy *anatomy;
    size_t at;
    size_t end;
    size_t fields_at; /* the word with the fields of the record or argument */
    size_t argument_at;
    unsigned process_words; /* of an inline process */
};

static uint64_t field_of(const struct walk *walk, enum fxt_field field) {
    return fxt_field_get(trace_word(walk->trace, walk->fields_at), field);
}

static bool skip(struct walk *walk, uint64_t words) {
    if (words > (walk->end - walk->at) / FXT_WORD_BYTES) {
        return false;
    }
    walk->at += (size_t)words * FXT_WORD_BYTES;
    return true;
}

static bool add_part(struct walk *walk, enum part_kind kind, uint64_t length,
                     enum fxt_field field) {
    size_t at = walk->at;
    if (!skip(walk, fxt_words_for(length))) {
        return false;
    }
    if (length > 0) {
        walk->anatomy->parts[walk->anatomy->part_count++] =
            (struct part){kind, at, (size_t)length, walk->fields_at, field, walk->argument_at};
    }
    return true;
}

static void add_rest(struct walk *walk) {
    add_part(walk, PART_UNDECODED, walk->end - walk->at, FXT_F_WORD);
}

static bool add_reference(struct walk *walk, uint64_t reference) {
    walk->anatomy->references[walk->anatomy->reference_count++] = (uint32_t)reference;
    return true;
}

static bool walk_string(struct walk *walk, enum fxt_field field) {
    uint64_t ref = field_of(walk, field);
    if (ref & FXT_INLINE_STRING) {
        return add_part(walk, PART_TEXT, ref - FXT_INLINE_STRING, field);
    }
    return ref == 0 || add_reference(walk, ref);
}

static bool walk_thread(struct walk *walk, enum fxt_field field, unsigned inline_words) {
    uint64_t ref = field_of(walk, field);
    return ref == 0 ? skip(walk, inline_words) : add_reference(walk, ref | THREAD_REFERENCE);
}

static void walk_value(struct walk *walk) {
    switch (field_of(walk, FXT_F_ARG_TYPE)) {
    case FXT_ARG_INT64:
    case FXT_ARG_UINT64:
    case FXT_ARG_DOUBLE:
    case FXT_ARG_POINTER:
    case FXT_ARG_KOID:
        skip(walk, 1);
        break;
    case FXT_ARG_STRING:
        walk_string(walk, FXT_F_ARG_STRING);
        break;
    case FXT_ARG_BLOB:
        add_part(walk, PART_PAYLOAD, field_of(walk, FXT_F_ARG_BLOB_LENGTH), FXT_F_ARG_BLOB_LENGTH);
        break;
    default:
        break;
    }
}

static bool walk_arguments(struct walk *walk, enum fxt_field count_field) {
    for (uint64_t count = field_of(walk, count_field); count > 0; count--) {
        struct walk inner = *walk;
        inner.fields_at = inner.argument_at = walk->at;
        uint64_t words = skip(&inner, 1) ? field_of(&inner, FXT_F_ARG_SIZE) : 0;
        if (words == 0 || !add_part(walk, PART_ARGUMENT, words * FXT_WORD_BYTES, count_field)) {
            return false;
        }
        inner.end = walk->at;
        if (walk_string(&inner, FXT_F_ARG_NAME)) {
            walk_value(&inner);
        }
        add_rest(&inner);
    }
    return true;
}

static bool walk_part(struct walk *walk, const struct fxl_part *part) {
    switch (part->type) {
    case FXL_PART_WORD:
    case FXL_PART_TIMESTAMP:
        return skip(walk, 1);
    case FXL_PART_THREAD:
        return walk_thread(walk, part->field, 2);
    case FXL_PART_PROCESS:
        return walk_thread(walk, part->field, walk->process_words);
    case FXL_PART_CATEGORY:
    case FXL_PART_NAME:
        return walk_string(walk, part->field);
    case FXL_PART_TEXT:
        return add_part(walk, PART_TEXT, field_of(walk, part->field), part->field);
    case FXL_PART_BYTES:
    case FXL_PART_PAYLOAD:
        return add_part(walk, PART_PAYLOAD, field_of(walk, part->field), part->field);
    case FXL_PART_LARGE_PAYLOAD:
        walk->fields_at = walk->at;
        return skip(walk, 1) &&
               add_part(walk, PART_PAYLOAD, field_of(walk, FXT_F_WORD), FXT_F_WORD);
    case FXL_PART_FRAMES:
        return add_part(walk, PART_FRAMES, field_of(walk, part->field) * FXT_WORD_BYTES,
                        part->field);
    case FXL_PART_ARGUMENTS:
        return walk_arguments(walk, part->field);
    case FXL_PART_EVENT_DATA:
        return !fxt_event_has_data_word((unsigned)field_of(walk, FXT_F_EVENT_TYPE)) ||
               skip(walk, 1);
    default:
        return true;
    }
}

/* Returns whether the content fills the record exactly. */
static bool walk_record(struct walk walk, enum fxt_kind kind) {
    walk.anatomy->part_count = walk.anatomy->reference_count = 0;
    bool fits = skip(&walk, 1);
    if (fxl_members(kind) & 1 << FXL_PART_LARGE_PAYLOAD) {
        walk.fields_at = walk.at;
        fits = skip(&walk, 1);
    }
    for (const struct fxl_part *part = fxl_kind_row(kind)->parts;
         fits && part && part->type != FXL_PART_END; part++) {
        fits = walk_part(&walk, part);
    }
    fits = fits && walk.at == walk.end;
    add_rest(&walk);
    return fits;
}

void dissect(const struct trace *trace, struct piece piece, struct anatomy *anatomy) {
    if (!piece.is_record) {
        anatomy->parts[0] =
            (struct part){.kind = PART_UNDECODED, .at = piece.at, .length = piece.length};
        anatomy->part_count = 1;
        anatomy->reference_count = 0;
        return;
    }
    enum fxt_kind kind = fxl_kind_of(trace_word(trace, piece.at));
    struct walk walk = {trace, anatomy, piece.at, piece.at + piece.length, piece.at, 0, 1};
    if (!walk_record(walk, kind) && fxl_members(kind) & 1 << FXL_PART_PROCESS) {
        struct walk with_tid = walk;
        with_tid.process_words = 2;
        if (!walk_record(with_tid, kind)) {
            walk_record(walk, kind);
        }
    }
}
