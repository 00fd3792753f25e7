/* How stats and diff write names and durations. */
#ifndef TOOLS_FXTTOOL_SHOW_H
#define TOOLS_FXTTOOL_SHOW_H

#include "common/emitter.h"
#include "fxttool/times.h"
#include "fxttool/timing/timings.h"

/* Escaped, and cut if it is long. For Markdown it is a code span that can stand in a table. */
void show_name(FILE *stream, struct fxt_bytes name, bool markdown);

/* The name, and the kind unless that is a slice. */
void show_timing_name(FILE *stream, const struct timing *row, bool markdown);

/* To three digits: "1.25ms". */
struct time_text rounded_time(uint64_t ns);

/* Each adds members to an open object. */
void emit_timing_name(struct emitter *json, const struct timing *row);
void emit_timing_figures(struct emitter *json, const struct timing *row);

#endif
