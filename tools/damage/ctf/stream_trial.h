/* One trial: harm a stream, read it, and judge the events against those that were written.
 *
 * An event is untouched if one piece of the input holds all of it, and lost if it is not read;
 * either copy of a repeated one will do. An event that is read is true if it has the bytes, the id
 * and the timestamp of the one that was written there. Any other is invented, even if one bit
 * differs. */
#ifndef TOOLS_DAMAGE_CTF_STREAM_TRIAL_H
#define TOOLS_DAMAGE_CTF_STREAM_TRIAL_H

#include <stdio.h>

#include "damage/ctf/layouts.h"
#include "damage/damaged.h"

enum {
    STREAM_HARMS = 12,
    MOST_LOST_EVENTS = 3,
    MOST_INVENTED_EVENTS = 2
};

const char *stream_harm_name(size_t harm);

struct stream_result {
    size_t lost;
    size_t invented;
    bool has_error;
    bool is_shifted; /* the time from the first true event to the last is off by whole wraps */
    bool has_stopped;
};

/* Starts `damaged`, which the caller frees. */
void stream_strike(struct damaged *damaged, const struct written_stream *stream, size_t harm,
                   uint64_t seed);

/* `log` may be NULL. It gets the findings, and each event that is lost or invented. */
struct stream_result stream_judge(const struct damaged *damaged,
                                  const struct written_stream *stream, FILE *log);

static inline bool is_within_limits(struct stream_result result) {
    return !result.has_stopped && result.lost <= MOST_LOST_EVENTS &&
           result.invented <= MOST_INVENTED_EVENTS;
}

#endif
