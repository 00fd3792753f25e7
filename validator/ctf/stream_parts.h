/* What the files that read a stream share. */
#ifndef FXL_CTF_STREAM_PARTS_H
#define FXL_CTF_STREAM_PARTS_H

#include "ctf/stream.h"

/* Both positions count bits from the start of the packet. */
static inline struct ctf_place ctf_place_in(const struct ctf_stream *stream,
                                            const struct ctf_packet *packet, uint64_t record_at,
                                            uint64_t at) {
    return (struct ctf_place){.file = stream->window.file->path,
                              .record = packet->offset + record_at / 8,
                              .offset = packet->offset + at / 8};
}

#define CTF_REPORT_ROLE(stream, rule, role, ...)                                                   \
    ctf_report(                                                                                    \
        (stream)->decoder->report, CTF_RULE_##rule,                                                \
        ctf_place_in(stream, (stream)->packet, 0, (stream)->packet->roles.of[CTF_ROLE_##role].at), \
        __VA_ARGS__)

static inline bool ctf_is_sized(const struct ctf_packet *packet) {
    return ctf_has_role(&packet->roles, CTF_ROLE_PACKET_BITS) ||
           ctf_has_role(&packet->roles, CTF_ROLE_CONTENT_BITS);
}

static inline struct ctf_mark ctf_mark_of(const struct ctf_stream *stream) {
    const struct ctf_walk *walk = &stream->walk;
    return (struct ctf_mark){walk->cursor.at, walk->cursor.clock, stream->earliest,
                             walk->big_endian};
}

static inline void ctf_go_to(struct ctf_stream *stream, struct ctf_mark mark) {
    stream->walk.cursor.at = mark.at;
    stream->walk.cursor.clock = mark.clock;
    stream->earliest = mark.earliest;
    stream->walk.big_endian = mark.big_endian;
}

/* stream.c */
typedef enum ctf_walk_fault ctf_reading_fn(struct ctf_stream *stream, void *result);

/* Has `read` walk from the cursor's position in the packet at `offset`, no further than `limit`.
 * It runs again with a larger window for as long as that would help. */
enum ctf_walk_fault ctf_read_whole(struct ctf_stream *stream, uint64_t offset, uint64_t limit,
                                   ctf_reading_fn *read, void *result);

/* The next event, by the reference decoder. Its class is NULL if the header names none. */
enum ctf_walk_fault ctf_read_event(struct ctf_stream *stream, struct ctf_event *event);

/* Steps over events that are certainly clean and end by `stop`. Returns how many. */
uint64_t ctf_accept_events(struct ctf_stream *stream, uint64_t most, uint64_t stop);

/* Reports the fault of the next event, with `outcome` after it. False if it has none. */
bool ctf_report_next_event(struct ctf_stream *stream, const char *outcome);

/* Counts the bytes as dropped, and says so as the end of a message. */
void ctf_drop_bytes(struct ctf_stream *stream, uint64_t bytes, struct fxl_text *outcome);

/* For the faults that mean the same in a packet's head and in an event. */
void ctf_report_walk_fault(struct ctf_stream *stream, enum ctf_walk_fault fault,
                           struct ctf_place place, const char *outcome);

/* Reports, and returns true, if the file has only zeros from `offset` on. */
bool ctf_ends_in_zeros(struct ctf_stream *stream, uint64_t offset, const char *last);

/* packet.c: opens the next packet of the file. False at its end. */
bool ctf_open_packet(struct ctf_stream *stream);

/* The offset of the first sound packet in [from, to), or `to`. It overwrites the walk. */
uint64_t ctf_find_packet(struct ctf_stream *stream, uint64_t from, uint64_t to);

/* continuity.c: `before` is the stream's last packet, or NULL. */
void ctf_check_continuity(struct ctf_stream *stream, const struct ctf_packet *before);
/* Returns false if the event is no event but damage. */
bool ctf_check_event_time(struct ctf_stream *stream, const struct ctf_event *event);

#endif
