/* Event names in 32 bits, so that a timeline finding can name an event that is long gone: the
 * provider's position, above a string index or FXT_INLINE_STRING plus a slot. */
#ifndef FXL_FXT_LABELS_H
#define FXL_FXT_LABELS_H

#include "core/text.h"
#include "fxt/decode/tables.h"
#include "fxt/timeline/tracks.h"

enum {
    FXL_LABEL_SLOTS = 2048,
    FXL_LABEL_WORDS = 3,
    FXL_NAMELESS = 0
};

struct fxl_inline_name {
    uint64_t length;
    uint64_t words[FXL_LABEL_WORDS]; /* zeros past its end */
};

/* The starts of the first inline names. One that finds no slot goes unnamed. */
struct fxl_labels {
    struct fxl_inline_name slots[FXL_LABEL_SLOTS + 1];
};

/* The first of the two slots that a name may take. */
static inline size_t fxl_label_home(const struct fxl_inline_name *name) {
    _Static_assert(FXL_LABEL_SLOTS == 1 << 11, "the shift leaves 11 bits");
    uint64_t sum = name->words[0] + 3 * name->words[1] + 5 * name->words[2];
    return (size_t)(sum * UINT64_C(0x9e3779b97f4a7c15) >> 53);
}

static inline bool fxl_is_same_name(const struct fxl_inline_name *a,
                                    const struct fxl_inline_name *b) {
    return a->words[0] == b->words[0] && a->words[1] == b->words[1] && a->words[2] == b->words[2] &&
           a->length == b->length;
}

/* The low half of a label for an inline name, whose byte run is whole. */
uint16_t fxl_inline_label(struct fxl_labels *labels, const uint8_t *byte_run, size_t length);

static inline fxl_label fxl_provider_label(const struct fxl_provider *provider) {
    return (fxl_label)provider->position << 16;
}

static inline const struct fxl_provider *fxl_label_provider(const struct fxl_tables *tables,
                                                            fxl_label label) {
    return tables->providers[label >> 16];
}

/* The definition that the event at `offset` used; NULL if the label has no index, or if that has
 * been defined again since. */
const struct fxl_string_entry *fxl_label_entry(const struct fxl_tables *tables, fxl_label label,
                                               uint64_t offset);

enum fxl_likeness {
    NAMES_UNKNOWN, /* one is empty or forgotten, or they agree only as far as they were kept */
    NAMES_SAME,
    NAMES_DIFFER
};

/* By their text, which may have several indexes, and be inline too. */
enum fxl_likeness fxl_compare_names(const struct fxl_labels *labels,
                                    const struct fxl_tables *tables, struct fxl_origin a,
                                    struct fxl_origin b);

/* Adds a space and the quoted name of the event at `offset`, if it is still known. */
void fxl_add_label(struct fxl_text *text, const struct fxl_labels *labels,
                   const struct fxl_tables *tables, fxl_label label, uint64_t offset);

#endif
