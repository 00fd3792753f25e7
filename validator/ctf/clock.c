#include "ctf/clock.h"

#include <inttypes.h>

#include "format/ticks.h"

enum {
    NANOSECONDS = 1000000000
};

int64_t ctf_nanoseconds(const struct ctf_clock *clock, uint64_t cycles) {
    const int64_t most_seconds = INT64_MAX / NANOSECONDS - 1;
    uint64_t seconds = cycles / clock->frequency;
    uint64_t rest = cycles % clock->frequency;
    uint64_t to_next_second = clock->frequency - clock->offset_cycles;
    seconds += rest >= to_next_second;
    rest = rest >= to_next_second ? rest - to_next_second : rest + clock->offset_cycles;
    uint64_t key = ctf_key((uint64_t)clock->offset_seconds, true);
    int64_t whole = seconds > UINT64_MAX - key ? INT64_MAX : (int64_t)ctf_key(key + seconds, true);
    if (whole > most_seconds || whole < -most_seconds) {
        return whole > 0 ? INT64_MAX : INT64_MIN;
    }
    return whole * NANOSECONDS + (int64_t)fxl_ticks_to_ns(rest, clock->frequency);
}

bool ctf_drop_wild_offset(struct ctf_clock *clock, struct fxl_text *message) {
    if (ctf_nanoseconds(clock, 0) != INT64_MAX && ctf_nanoseconds(clock, UINT64_MAX) != INT64_MIN) {
        return false;
    }
    fxl_text_add(message,
                 "the clock's offset of %" PRId64 " seconds is over 292 years, and may be meant in "
                 "a smaller unit; times are counted without it",
                 clock->offset_seconds);
    clock->offset_seconds = 0;
    clock->offset_cycles = 0;
    return true;
}
