/* A model of Fuchsia's provider: threads that take space and store one word at a time, private
 * cursors, and a header that is seldom brought up to date. It remembers what each word is. */
#ifndef TESTS_ENGINE_H
#define TESTS_ENGINE_H

#include "provider/buffer.h"

enum {
    ENGINE_BYTES = 8192,
    ENGINE_THREADS = 4,
    ENGINE_RECORD_WORDS = 8
};

enum engine_fate {
    FATE_NONE, /* no record of this use of the region starts here */
    FATE_TAKEN,
    FATE_TORN,  /* the header is stored */
    FATE_TIMED, /* so is the time */
    FATE_FINISHED
};

struct engine_thread {
    bool busy;
    uint64_t at; /* 0 until it has space */
    uint64_t words[ENGINE_RECORD_WORDS];
    size_t count;
    size_t stored;
};

struct engine {
    uint64_t seed;
    uint64_t clock;
    uint64_t words[ENGINE_BYTES / 8];
    enum engine_fate fates[ENGINE_BYTES / 8];
    struct fxl_buffer_header header;
    uint64_t durable_used;
    uint64_t used;
    uint32_t wraps;
    uint64_t dropped;
    bool other_is_full;
    bool save_requested;
    struct engine_thread threads[ENGINE_THREADS];
};

/* Also restarts one that has stopped, clearing all. */
void engine_start(struct engine *engine, enum fxl_buffer_mode mode);
void engine_run(struct engine *engine, size_t steps);
void engine_stop(struct engine *engine);

/* The buffer as it is now. */
struct fxl_buffer engine_buffer(struct engine *engine);

#endif
