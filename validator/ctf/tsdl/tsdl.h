/* TSDL, the metadata language of CTF 1.8. Sections are those of specification 1.8.3. */
#ifndef FXL_CTF_TSDL_H
#define FXL_CTF_TSDL_H

#include "core/bytes.h"
#include "ctf/schema.h"
#include "ctf/text.h"

/* Some editors put a byte order mark before the text. */
static inline uint32_t tsdl_mark_length(const void *text, size_t length) {
    return fxl_starts_with(text, length, "\xef\xbb\xbf") ? 3 : 0;
}

/* Returns whether streams can be decoded with the schema. */
bool tsdl_parse(struct ctf_schema *schema, const struct ctf_text *source,
                struct ctf_report *report);

#endif
