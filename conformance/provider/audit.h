/* Holds the records of a stopped or killed provider against what its adapter was asked for. Each
 * check requires that they lint, and that each event is as asked, and there at most once. */
#ifndef CONFORM_PROVIDER_AUDIT_H
#define CONFORM_PROVIDER_AUDIT_H

#include "provider/trial.h"

enum expectation {
    EXPECT_ALL,     /* every event, and no drop */
    EXPECT_COUNTED, /* each event is there, or counted as dropped */
    EXPECT_OLDEST,  /* likewise, and those that are there are the first, and fill the buffer */
    EXPECT_NEWEST,  /* the last events without a gap, at least half of a half, and no drop */
    EXPECT_SOUND    /* nothing more */
};

/* Returns how many events are there. */
uint64_t audit(struct trial *trial, enum expectation expectation);

#endif
