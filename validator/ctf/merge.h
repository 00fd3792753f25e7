/* The events of all the traces under a folder, in the order of time. */
#ifndef FXL_CTF_MERGE_H
#define FXL_CTF_MERGE_H

#include "core/map.h"
#include "ctf/clock.h"
#include "ctf/trace.h"

struct ctf_merged_trace {
    struct ctf_trace trace;
    struct ctf_merged_trace *next;
    size_t first_class; /* its event classes are numbered from here, across all traces */
    /* Traces with one UUID, such as the chunks of a rotated session, share this number. */
    size_t recording;
};

struct ctf_source {
    struct ctf_stream stream;
    const struct ctf_merged_trace *owner;
    const struct ctf_stream_files *files;
    size_t number;
    bool is_open;
    int64_t time; /* of its latest event, in nanoseconds since 1970 */
    enum {
        TIME_FROM_CLOCK,
        TIME_FROM_PAYLOAD,
        TIME_MADE_UP /* a microsecond for each event, or else the last time from a payload */
    } time_source;
    const struct ctf_stream_class *class; /* that the next is about */
    bool header_has_time;
    uint64_t payload_clock;
    bool has_payload_clock;
    bool time_is_faulty; /* so the event stays right after the one before it */
    int64_t rank;
};

struct ctf_merge {
    struct ctf_report *report;
    struct fxl_arena arena;
    struct ctf_merged_trace *traces;
    struct ctf_merged_trace **last_trace;
    struct fxl_map recordings;
    size_t trace_count; /* those that cannot be decoded too */
    size_t class_count;
    struct ctf_source *sources;
    size_t source_count;
    uint64_t bytes; /* of all stream files */

    struct ctf_source **heap;
    size_t heap_count;
    bool top_is_taken;
    struct fxl_map positions;
    uint64_t duplicates; /* events left out, since another file has them too */
};

/* Each returns false if the job was given up. Close the merge either way. */
bool ctf_merge_open(struct ctf_merge *merge, const char *folder, struct ctf_report *report);
bool ctf_merge_rewind(struct ctf_merge *merge);
void ctf_merge_close(struct ctf_merge *merge);

/* After a rewind: the source whose latest event is the next, or NULL. */
struct ctf_source *ctf_merge_next(struct ctf_merge *merge);

/* Roughly, since the last rewind. */
uint64_t ctf_merge_bytes_read(const struct ctf_merge *merge);

#endif
