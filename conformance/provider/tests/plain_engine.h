/* A provider's buffer in the manner of Fuchsia's: private cursors, and a header that is brought up
 * to date now and then. It shares no code with golden/trace. */
#ifndef CONFORM_PLAIN_ENGINE_H
#define CONFORM_PLAIN_ENGINE_H

#include <stdbool.h>

#include "provider/layout.h"
#include "provider/packet.h"

enum {
    PLAIN_CATEGORIES = 3,
    PLAIN_THREADS = 64
};
extern const char *const plain_categories[PLAIN_CATEGORIES];

/* Whether the command line switched this fault on. */
bool has_fault(const char *name);

struct engine {
    struct fxl_buffer_header *header;
    uint64_t size, durable_size, half_size;
    unsigned mode;
    uint64_t durable_end, rolling_end, dropped;
    uint32_t wraps;
    bool is_unsaved[2];
    bool is_exhausted; /* the durable region is full */
    bool has_strings;
    bool has_thread[PLAIN_THREADS];
};

struct plain_event {
    unsigned type, category, thread;
    uint64_t number;
    uint64_t text_length;
};

/* Maps the buffer, and writes the header. False if the size is not allowed. */
bool engine_open(struct engine *engine, int fd, unsigned mode);
void engine_close(struct engine *engine);

void engine_start(struct engine *engine, unsigned disposition);
void engine_write(struct engine *engine, const struct plain_event *event);
void engine_stop(struct engine *engine);

#endif
