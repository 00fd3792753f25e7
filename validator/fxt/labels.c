#include "fxt/labels.h"

#include "core/utf8.h"
#include "core/words.h"

uint16_t fxl_inline_label(struct fxl_labels *labels, const uint8_t *stream, size_t length) {
    if (length == 0) {
        return FXL_NAMELESS;
    }
    uint64_t first = fxl_load(stream, false);
    uint64_t second = length > 8 ? fxl_load(stream + 8, false) : 0;
    uint64_t third = length > 16 ? fxl_load(stream + 16, false) : 0;
    _Static_assert(FXL_LABEL_SLOTS == 1 << 11, "the shift leaves 11 bits");
    size_t home = (size_t)((first + 3 * second + 5 * third) * UINT64_C(0x9e3779b97f4a7c15) >> 53);
    for (size_t slot = home; slot <= home + 1; slot++) {
        struct fxl_inline_name *name = &labels->slots[slot];
        if (name->length == 0) {
            *name = (struct fxl_inline_name){length, {first, second, third}};
        }
        if (name->words[0] == first && name->words[1] == second && name->words[2] == third &&
            name->length == length) {
            return (uint16_t)(FXT_INLINE_STRING | slot);
        }
    }
    return FXL_NAMELESS;
}

static void add_inline_name(struct fxl_text *text, const struct fxl_inline_name *name) {
    uint8_t bytes[sizeof name->words];
    for (size_t i = 0; i < FXL_LABEL_WORDS; i++) {
        fxl_store(bytes + i * FXT_WORD_BYTES, name->words[i], false);
    }
    bool whole = name->length <= sizeof bytes;
    fxl_text_add(text, " ");
    fxl_text_quote(text, (const char *)bytes,
                   whole ? (size_t)name->length : fxl_utf8_valid_prefix(bytes, sizeof bytes));
    fxl_text_add(text, "%s", whole ? "" : "...");
}

void fxl_add_label(struct fxl_text *text, const struct fxl_labels *labels,
                   const struct fxl_tables *tables, fxl_label label, uint64_t offset) {
    uint16_t ref = (uint16_t)label;
    if (ref & FXT_INLINE_STRING) {
        add_inline_name(text, &labels->slots[ref - FXT_INLINE_STRING]);
        return;
    }
    const struct fxl_string_entry *entry =
        fxl_find_string(fxl_label_provider(tables, label)->strings, ref);
    if (entry && entry->defined_at < offset) {
        fxl_text_add(text, " ");
        fxl_text_quote(text, entry->text, entry->length);
    }
}
