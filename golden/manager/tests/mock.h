/* A provider that does each step when it is told to, in the manager's own thread. For tests and
 * fuzz targets. Its buffer is chunked, and each event's time is its serial number, from 1. */
#ifndef FXM_TESTS_MOCK_H
#define FXM_TESTS_MOCK_H

#include <fxtmanager/manager.h>

#include "binding/binding.h"
#include "provider/layout.h"
#include "provider/packet.h"

enum {
    MOCK_EVENT_BYTES = 32,
    MOCK_DEFINITION_BYTES = 56,
    MOCK_PATTERN_BYTES = 64
};

struct mock_patterns {
    size_t count;
    char text[MOCK_PATTERN_BYTES]; /* the first few, each followed by a comma */
};

struct mock {
    uint64_t tag; /* the thread id of its events */
    bool is_mute; /* it acts on commands, but sends nothing and keeps its FIFO */
    int channel;
    int fifo;
    int buffer;
    struct fxl_buffer_header *header;
    size_t size;

    char log[64]; /* of the commands: "R1", "I", "S3", "P" for stop, "T", "G", "X" for the end */
    struct fxb_head initialize;
    struct mock_patterns patterns;
    struct mock_patterns run_patterns;
    uint32_t category_request;

    bool is_recording;
    bool is_saving;
    uint32_t saves;
    uint64_t serial; /* of the last event that was stored */
    uint64_t dropped;
};

/* Registers unless `name` is NULL. */
bool mock_connect(struct mock *mock, const char *address, const char *name, uint64_t tag);

/* As when its process dies. */
void mock_close(struct mock *mock);
void mock_close_fifo(struct mock *mock);

/* Each takes one command, or all, and the replies before it. False if there was none. */
bool mock_step(struct mock *mock);
bool mock_obey(struct mock *mock);

bool mock_send(const struct mock *mock, struct fxl_packet packet);
bool mock_tell(const struct mock *mock, uint16_t type, uint32_t value, const char *text,
               size_t length);

/* Stores events, switching halves and asking for saves. Returns how many were not dropped. */
size_t mock_write(struct mock *mock, size_t count);

/* Appends any words to the active half. False if they do not fit. */
bool mock_append(struct mock *mock, const uint64_t *words, size_t count);

/* Serves the manager until it has nothing to do. */
void serve_all(struct fxtmanager *manager);

#endif
