/* What the framer's files offer each other. */
#ifndef FXL_FXT_FRAMER_PARTS_H
#define FXL_FXT_FRAMER_PARTS_H

#include "fxt/framing/framer.h"
#include "fxt/framing/judge.h"

#define FXL_NO_STEP ((struct fxl_step){.kind = STEP_NONE})

/* framer.c */
struct fxl_step fxl_record_step(const struct fxl_decoded *decoded, enum fxl_standing standing);

/* start.c */
struct fxl_step fxl_first_step(struct fxl_framer *framer, struct fxl_decoded *decoded);

/* gaps.c. Each gives the gap as a step once its end is known. */
struct fxl_step fxl_gap_step(struct fxl_framer *framer, uint64_t end);
struct fxl_step fxl_truncation_step(struct fxl_framer *framer, const struct fxl_shape *shape);
struct fxl_step fxl_open_gap(struct fxl_framer *framer, const struct fxl_verdict *verdict);
struct fxl_step fxl_cross_gap(struct fxl_framer *framer);

/* At early damage: if the input was copied as text, starts to discard it and says so. */
bool fxl_discards_mangled(struct fxl_framer *framer);

#endif
