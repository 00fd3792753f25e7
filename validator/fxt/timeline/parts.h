/* What the files of the timeline's rules offer each other. */
#ifndef FXL_FXT_TIMELINE_PARTS_H
#define FXL_FXT_TIMELINE_PARTS_H

#include "fxt/timeline/add.h"

/* timeline.c */
void fxl_timeline_fail(struct fxl_timeline *timeline);

/* slices.c */
void fxl_settle_waiting_flows(struct fxl_timeline *timeline);
void fxl_hold_open_spans(struct fxl_timeline *timeline);

/* operations.c */
void fxl_hold_open_ids(struct fxl_timeline *timeline);

/* report.c */
void fxl_hold(struct fxl_timeline *timeline, struct fxl_timeline_fault fault);
void fxl_report_held(struct fxl_timeline *timeline);
void fxl_report_incomplete(struct fxl_timeline *timeline, const char *excuse);

#endif
