/* What the timeline's files offer each other. */
#ifndef FXL_FXT_TIMELINE_PARTS_H
#define FXL_FXT_TIMELINE_PARTS_H

#include "fxt/timeline/add.h"

/* timeline.c */
void fxl_timeline_fail(struct fxl_timeline *timeline);

/* collect.c */
void fxl_collect(struct fxl_timeline *timeline, struct fxl_mark mark);
void fxl_collected_free(struct fxl_timeline *timeline);
void fxl_judge_collected(struct fxl_timeline *timeline);
/* Ends the prelude if it needs more room and has served its purpose. */
void fxl_review_prelude(struct fxl_timeline *timeline);

/* tracks.c */
struct fxl_track *fxl_find_track(const struct fxl_timeline *timeline, uint64_t pid, uint64_t tid);
void fxl_tracks_free(struct fxl_timeline *timeline);

/* slices.c */
void fxl_settle_waiting_flows(struct fxl_timeline *timeline);
void fxl_hold_open_spans(struct fxl_timeline *timeline);

/* ids.c */
void fxl_hold_open_ids(struct fxl_timeline *timeline);
void fxl_ids_free(struct fxl_timeline *timeline, struct fxl_id_set *set);

/* sort.c. Stable; returns false without memory. */
bool fxl_sort_marks(struct fxl_marks *marks, struct fxl_budget *budget);

/* report.c */
void fxl_hold(struct fxl_timeline *timeline, struct fxl_timeline_fault fault);
void fxl_report_held(struct fxl_timeline *timeline);
void fxl_report_incomplete(struct fxl_timeline *timeline, const char *excuse);

#endif
