#include "fxt/timeline/labels.h"

#include <string.h>

#include "core/numbers.h"
#include "core/utf8.h"
#include "core/words.h"

uint16_t fxl_inline_label(struct fxl_labels *labels, const uint8_t *byte_run, size_t length) {
    if (length == 0) {
        return FXL_NAMELESS;
    }
    const struct fxl_inline_name name = {length,
                                         {fxl_load(byte_run, false),
                                          length > 8 ? fxl_load(byte_run + 8, false) : 0,
                                          length > 16 ? fxl_load(byte_run + 16, false) : 0}};
    size_t home = fxl_label_home(&name);
    for (size_t slot = home; slot <= home + 1; slot++) {
        if (labels->slots[slot].length == 0) {
            labels->slots[slot] = name;
        }
        if (fxl_is_same_name(&labels->slots[slot], &name)) {
            return (uint16_t)(FXT_INLINE_STRING | slot);
        }
    }
    return FXL_NAMELESS;
}

const struct fxl_string_entry *fxl_label_entry(const struct fxl_tables *tables, fxl_label label,
                                               uint64_t offset) {
    uint16_t ref = (uint16_t)label;
    const struct fxl_string_entry *entry =
        ref & FXT_INLINE_STRING ? NULL
                                : fxl_find_string(fxl_label_provider(tables, label)->strings, ref);
    return entry && entry->defined_at < offset ? entry : NULL;
}

enum {
    INLINE_BYTES = FXL_LABEL_WORDS * FXT_WORD_BYTES
};

/* What is still known of a name: its length and its first bytes. Zeros if nothing is. */
struct name_start {
    const uint8_t *bytes;
    size_t known;
    size_t length;
};

/* An inline name's bytes are put in `room`. */
static struct name_start start_of(const struct fxl_labels *labels, const struct fxl_tables *tables,
                                  struct fxl_origin origin, uint8_t room[INLINE_BYTES]) {
    uint16_t ref = (uint16_t)origin.label;
    if (ref & FXT_INLINE_STRING) {
        const struct fxl_inline_name *name = &labels->slots[ref - FXT_INLINE_STRING];
        for (size_t i = 0; i < FXL_LABEL_WORDS; i++) {
            fxl_store(room + i * FXT_WORD_BYTES, name->words[i], false);
        }
        return (struct name_start){room, (size_t)fxl_min(name->length, INLINE_BYTES),
                                   (size_t)name->length};
    }
    const struct fxl_string_entry *entry = fxl_label_entry(tables, origin.label, origin.offset);
    if (!entry) {
        return (struct name_start){0};
    }
    /* More is kept only for some users, and findings must not depend on that. */
    return (struct name_start){(const uint8_t *)entry->text,
                               (size_t)fxl_min(entry->length, FXL_QUOTED_BYTES), entry->length};
}

enum fxl_likeness fxl_compare_names(const struct fxl_labels *labels,
                                    const struct fxl_tables *tables, struct fxl_origin a,
                                    struct fxl_origin b) {
    uint8_t rooms[2][INLINE_BYTES];
    struct name_start first = start_of(labels, tables, a, rooms[0]);
    struct name_start second = start_of(labels, tables, b, rooms[1]);
    size_t known = (size_t)fxl_min(first.known, second.known);
    if (known == 0) {
        return NAMES_UNKNOWN;
    }
    if (first.length != second.length || memcmp(first.bytes, second.bytes, known) != 0) {
        return NAMES_DIFFER;
    }
    return known == first.length || a.label == b.label ? NAMES_SAME : NAMES_UNKNOWN;
}

void fxl_add_label(struct fxl_text *text, const struct fxl_labels *labels,
                   const struct fxl_tables *tables, fxl_label label, uint64_t offset) {
    uint8_t room[INLINE_BYTES];
    struct name_start name = start_of(labels, tables, (struct fxl_origin){offset, label}, room);
    if (!name.bytes) {
        return;
    }
    bool is_cut = name.bytes == room && name.known < name.length;
    fxl_text_add(text, " ");
    fxl_text_quote(text, (const char *)name.bytes,
                   is_cut ? fxl_utf8_valid_prefix(room, sizeof room) : name.length);
    fxl_text_add(text, "%s", is_cut ? "..." : "");
}
