/* A manager with mock providers, and all that it has said. Anything that goes wrong fails the test.
 */
#ifndef FXM_TESTS_RIG_H
#define FXM_TESTS_RIG_H

#include "manager/tests/mock.h"
#include "manager/tests/tally.h"
#include "support/files.h"

/* Buffers have 4096 bytes, unless a test says otherwise. */
enum {
    ONESHOT_EVENTS = (4096 - 128 - MOCK_DEFINITION_BYTES) / MOCK_EVENT_BYTES,
    HALF_EVENTS = 1856 / MOCK_EVENT_BYTES, /* they fit exactly */
    MOST_MOCKS = 8,
    LOG_BYTES = 2048
};

#define NEVER UINT64_MAX

struct bytes {
    uint8_t *data;
    size_t length;
};

struct rig {
    struct fxtmanager *manager;
    struct fxtmanager_config config; /* without timeouts */
    struct bytes archive;
    struct bytes transcript;
    bool refuses_output;
    char states[LOG_BYTES]; /* a digit for each change */
    char alerts[LOG_BYTES]; /* these three have a line for each event */
    char faults[LOG_BYTES];
    char failures[LOG_BYTES];
    void (*on_event)(struct rig *rig, const struct fxtmanager_event *event);
    struct mock mocks[MOST_MOCKS];
    size_t mock_count;
    size_t descriptors;
    void *scratch;
};

/* The test runs in a new folder, and must leave no descriptor open. */
int rig_up(void **state);
int rig_down(void **state);
#define rig_test(function) cmocka_unit_test_setup_teardown(function, rig_up, rig_down)

/* A new manager and no mocks, within one test. */
void rig_renew(struct rig *rig);

void add_text(char *log, const char *text, const char *ending);
bool take_output(void *rig, const uint8_t *bytes, size_t length);
void take_event(void *rig, const struct fxtmanager_event *event);

#define ok(call) assert_int_equal(call, FXTMANAGER_OK)
#define assert_state(rig, state) assert_int_equal(fxtmanager_get_state((rig)->manager), state)

/* Lets the manager and every mock work until all are idle. */
void settle(struct rig *rig);

/* Each settles. */
struct mock *join(struct rig *rig, const char *name);
void begin(struct rig *rig, enum fxtmanager_mode mode); /* initializes and starts */
void start(struct rig *rig, enum fxtmanager_disposition disposition);
void stop(struct rig *rig, bool write_results);
void finish(struct rig *rig); /* unmutes and terminates */

/* Writes events and lets each save through, so that streaming drops none. */
void stream(struct rig *rig, struct mock *mock, size_t count);

/* The archive has no error, and exactly these serial numbers of that provider; 1 to 0 is none. */
struct tally expect_events(const struct rig *rig, const char *name, uint64_t first, uint64_t last);

/* Its `provider` is NULL if there is no entry, and otherwise must not be followed. */
struct fxtmanager_stats stats_of(const struct rig *rig, const char *name);

#endif
