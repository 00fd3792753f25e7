/* Reads the packets and events of one stream, which may span files, and goes on after damage. */
#ifndef FXL_CTF_STREAM_H
#define FXL_CTF_STREAM_H

#include "ctf/accept.h"
#include "ctf/producers.h"
#include "ctf/salvage/salvage.h"
#include "ctf/window.h"

/* All that the streams of a trace share. */
struct ctf_decoder {
    struct ctf_report *report;
    const struct ctf_schema *schema;
    struct ctf_programs programs; /* zero them to leave all to the reference decoder */
    struct ctf_quirks quirks;
    size_t window_bytes;
};

/* False if the job was given up. */
bool ctf_decoder_start(struct ctf_decoder *decoder, struct ctf_schema *schema,
                       struct ctf_report *report);

struct ctf_packet {
    /* In the file. Salvage moves it to set the alignment right, even to before the start. */
    uint64_t offset;
    const struct ctf_stream_class *class;
    enum ctf_walk_fault head_fault;
    uint64_t context_at; /* these three are in bits from its start */
    uint64_t events_at;
    uint64_t content_bits;
    uint64_t bytes;
    bool has_own_fields; /* its context has some without a role */

    uint64_t begin; /* 0 and UINT64_MAX where they are unknown */
    uint64_t end;
    /* Both are reported, so what follows from them is not. */
    bool is_cut;   /* it has less content than it says */
    bool has_hole; /* and the next packet follows, so the loss can be anywhere in it */
    bool has_time_fault;
    bool has_known_fault;   /* only a warning, so it excuses nothing else */
    struct ctf_roles roles; /* must come last */
};

enum ctf_scope {
    CTF_PACKET_CONTEXT,
    CTF_EVENT_HEADER,
    CTF_STREAM_CONTEXT,
    CTF_EVENT_CONTEXT,
    CTF_PAYLOAD,
    CTF_SCOPE_COUNT
};

/* It points into itself, so it must stay where ctf_stream_open found it. */
struct ctf_stream {
    struct ctf_decoder *decoder;
    const struct ctf_file *files;
    size_t files_left;
    uint64_t bytes_passed; /* in the files before this one */
    uint64_t stretches;    /* packets, and gaps within them */
    struct ctf_window window;
    struct ctf_walk walk;

    bool in_packet;
    struct ctf_packet *packet; /* the latest sound one, or NULL */
    struct ctf_packet packets[2];
    struct ctf_roles event_roles;
    uint64_t next_packet;
    bool follows_damage;
    uint8_t *head; /* a copy of the packet's header and context, if it has fields without a role */
    size_t head_capacity;

    struct ctf_event event; /* the latest */
    uint64_t earliest;      /* the time that the next event may have */
    uint64_t event_count;
    uint64_t discarded; /* events that the tracer says it has lost */
    uint64_t lost_packets;
    uint64_t dropped_bytes;       /* that hold no whole event */
    uint64_t time_before_restart; /* of the clock, summed over its restarts */
    struct ctf_salvage salvage;

    struct ctf_walk revisit;
    uint64_t scope_starts[CTF_SCOPE_COUNT];
    enum ctf_scope last_found_scope;
};

/* The files are in the stream's order. False if the job was given up; close it either way. */
bool ctf_stream_open(struct ctf_stream *stream, struct ctf_decoder *decoder,
                     const struct ctf_file *files, size_t count);
void ctf_stream_close(struct ctf_stream *stream);

/* Checks all the events that are left. */
void ctf_stream_check(struct ctf_stream *stream);

/* Goes to the next whole event. False at the end, or if the job was given up. */
bool ctf_stream_next(struct ctf_stream *stream);

/* After ctf_stream_next, shows the values of one scope of the event. A packet context is shown only
 * if it has fields without a role. */
void ctf_stream_visit(struct ctf_stream *stream, enum ctf_scope scope, ctf_value_fn *on_value,
                      void *context);

/* Tells the packets of a stream apart, and the parts of one that has gaps. Never 0. */
static inline uint64_t ctf_packet_key(const struct ctf_stream *stream) {
    return stream->stretches;
}

/* Reads the head of a file's first packet, and reports nothing. False if it is not sound. */
bool ctf_first_packet(struct ctf_decoder *decoder, const struct ctf_file *file,
                      struct ctf_packet *packet);

#endif
