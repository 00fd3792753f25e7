#include "binding/counter.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    TRIES_PER_READING = 32,
    CALIBRATION_NS = 20000000
};

struct reading {
    uint64_t ticks;
    uint64_t nanoseconds;
};

/* The kernel leaves the counter when it finds that it drifts or differs between processors. */
static bool kernel_uses_counter(void) {
    char name[32] = {0};
    int fd = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                  O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    ssize_t length = read(fd, name, sizeof name - 1);
    close(fd);
    return length > 0 && (strcmp(name, "tsc\n") == 0 || strcmp(name, "arch_sys_counter\n") == 0);
}

/* The reading that took the least time is kept, since it is the least likely to have been
 * interrupted. */
static struct reading read_both(void) {
    struct reading best = {0};
    uint64_t shortest = UINT64_MAX;
    for (int i = 0; i < TRIES_PER_READING; i++) {
        uint64_t before = fxb_counter();
        uint64_t nanoseconds = fxb_monotonic();
        uint64_t taken = fxb_counter() - before;
        if (taken < shortest) {
            shortest = taken;
            best = (struct reading){before + taken / 2, nanoseconds};
        }
    }
    return best;
}

struct fxb_clock fxb_choose_clock(void) {
    if (!FXB_HAS_COUNTER || !kernel_uses_counter()) {
        return (struct fxb_clock){0};
    }
    struct reading first = read_both();
    struct timespec nap = {.tv_nsec = CALIBRATION_NS};
    while (nanosleep(&nap, &nap) != 0 && errno == EINTR) {
    }
    struct reading last = read_both();
    uint64_t rate = (uint64_t)((double)(last.ticks - first.ticks) * FXB_NANOSECONDS_PER_SECOND /
                               (double)(last.nanoseconds - first.nanoseconds));
    uint64_t now = (uint64_t)((double)last.nanoseconds / FXB_NANOSECONDS_PER_SECOND * (double)rate);
    return (struct fxb_clock){rate, now - last.ticks};
}
