/* CTF streams without packets, and the list of their events. It shares no code with the decoder. */
#ifndef TOOLS_DAMAGE_CTF_LAYOUTS_H
#define TOOLS_DAMAGE_CTF_LAYOUTS_H

#include "damage/source.h"

enum {
    LAYOUTS = 8
};

struct layout {
    const char *name;
    const char *description;
    /* The fields of each class, a letter each and a space after the last; "-" leaves an id out. The
     * list is repeated up to `end_id`. */
    const char *classes;
    unsigned first_id;
    unsigned end_id;
    unsigned id_bits;
    unsigned time_bits;
    unsigned step_bits; /* of the usual time between two events */
    bool sleeps;        /* now and then for an eighth of a 32-bit clock */
    bool id_is_first;
    bool big_endian;
    bool is_aligned; /* each number to its size */
};

extern const struct layout layouts[LAYOUTS];

struct written_event {
    uint64_t id;
    uint64_t time;
};

struct written_stream {
    const struct layout *layout;
    struct fxt_text_buffer metadata;
    struct source source; /* its records are the events, each with the padding before it */
    struct written_event *events;
};

void stream_write(struct written_stream *stream, const struct layout *layout, size_t events,
                  uint64_t seed);
void stream_free(struct written_stream *stream);

/* What the tracer would write before this event, of a class that the metadata lacks. For the caller
 * to free. */
struct fxt_text_buffer undeclared_event(const struct written_stream *stream, size_t before,
                                        uint64_t seed);

#endif
