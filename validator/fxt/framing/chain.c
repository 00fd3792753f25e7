/* Adds up the evidence of records in a row. */
#include "fxt/framing/evidence.h"

enum {
    KNOWN_HEADER_POINTS = 9
};

bool fxl_is_habit(uint64_t previous, const struct fxl_shape *shape) {
    bool alike =
        previous == shape->header || (fxl_record_layout(previous) == shape->layout &&
                                      !fxl_is_bare(previous) && !fxl_is_bare(shape->header));
    return alike && shape->plausible && !shape->is_argument && !shape->unassigned &&
           (shape->grade <= GRADE_FITTING ||
            !(shape->header & fxl_layouts[shape->layout].reserved));
}

bool fxl_opens_with(uint64_t previous, const struct fxl_shape *shape) {
    enum fxl_layout_id before = fxl_record_layout(previous);
    bool is_provider =
        shape->layout == LAYOUT_PROVIDER_INFO || shape->layout == LAYOUT_PROVIDER_SECTION;
    bool is_rate = shape->layout == LAYOUT_INITIALIZATION;
    return shape->grade == GRADE_SOUND &&
           (before == LAYOUT_MAGIC           ? is_provider || is_rate
            : before == LAYOUT_PROVIDER_INFO ? shape->layout == LAYOUT_PROVIDER_SECTION || is_rate
                                             : before == LAYOUT_PROVIDER_SECTION && is_rate);
}

bool fxl_is_trace_time(const struct fxl_history *history, uint64_t time) {
    return fxl_time_points(time, history->time) > 0 ||
           fxl_time_points(time, history->first_time) > 0;
}

bool fxl_is_another_time(const struct fxl_history *history, uint64_t time) {
    return time && history->time && fxl_are_far_apart(time, history->time);
}

void fxl_add_to_chain(struct fxl_chain *chain, const struct fxl_shape *shape) {
    int points = shape->points + (shape->time ? fxl_time_points(shape->time, chain->time) : 0);
    /* Tables in other data repeat an entry. Records do so too, but at another time or at the
     * trace's. */
    bool repeats = shape->header == chain->header && !shape->is_familiar &&
                   shape->points <= FXL_CREDIBLE && (!shape->time || shape->time == chain->time) &&
                   !fxl_is_trace_time(chain->history, shape->time);
    if (points < 0 ? fxl_is_habit(chain->header, shape) : repeats) {
        points = 0;
    }
    if (points < FXL_CREDIBLE && fxl_opens_with(chain->header, shape)) {
        points = FXL_CREDIBLE;
    }
    /* Where names and times say little, the header of the trace's last record is known again. */
    if (points < KNOWN_HEADER_POINTS && shape->grade == GRADE_SOUND &&
        shape->header == chain->history->header &&
        (shape->layout == LAYOUT_EVENT || !fxl_is_bare(shape->header))) {
        points = KNOWN_HEADER_POINTS;
    }
    chain->points += points;
    chain->header = shape->header;
    chain->time = shape->time ? shape->time : chain->time;
}

int fxl_own_points(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    struct fxl_chain chain = fxl_new_chain(probe);
    fxl_add_to_chain(&chain, shape);
    return chain.points;
}
