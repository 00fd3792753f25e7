#include "fxt/timeline/labels.h"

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
