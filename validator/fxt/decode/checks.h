/* The rules on what a decoded record says. They add faults, and change no table. */
#ifndef FXL_FXT_CHECKS_H
#define FXL_FXT_CHECKS_H

#include "format/types.h"
#include "fxt/decode/decode.h"
#include "fxt/decode/tables.h"

/* Fills in indexed strings and threads from the current provider. */
void fxl_resolve(struct fxl_decoded *decoded, const struct fxl_provider *provider);

/* Text and values, each record on its own. Comes after fxl_resolve. */
void fxl_check_content(struct fxl_decoded *decoded);

/* The record against those before it: declarations, rates and modules. */
void fxl_check_order(struct fxl_decoded *decoded, const struct fxl_tables *tables);

/* Decodes a record and checks it, without any effect. */
static inline void fxl_examine(struct fxl_decoded *decoded, struct fxl_frame frame, uint64_t offset,
                               const struct fxl_tables *tables) {
    fxl_decode(decoded, frame);
    decoded->record.source.offset = offset;
    fxl_resolve(decoded, tables->current);
    fxl_check_content(decoded);
    fxl_check_order(decoded, tables);
}

/* Whether later records can depend on one of this kind. */
bool fxl_changes_tables(enum fxt_kind kind);

/* Makes a record take effect. Returns false at a limit, or without memory. */
bool fxl_apply(const struct fxl_decoded *decoded, struct fxl_tables *tables);

#endif
