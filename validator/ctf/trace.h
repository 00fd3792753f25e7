/* Traces on disk. A trace is a folder with a file named "metadata"; its other files are streams. */
#ifndef FXL_CTF_TRACE_H
#define FXL_CTF_TRACE_H

#include "ctf/stream.h"

/* Also true if the streams show that the metadata is lost or damaged. */
bool ctf_is_trace(const char *folder);

/* Has `visit` see each trace in or under the folder, in the order of their names, until it returns
 * false. Returns false if that happened, or if the job was given up. */
typedef bool ctf_folder_fn(void *context, const char *folder);
bool ctf_each_trace(const char *folder, struct ctf_report *report, ctf_folder_fn *visit,
                    void *context);

/* The files of one stream, in its order. */
struct ctf_stream_files {
    const struct ctf_file *files;
    size_t count;
};

/* It points into itself, so it must stay where ctf_trace_open found it. */
struct ctf_trace {
    const char *folder;
    struct ctf_schema schema;
    struct ctf_decoder decoder;
    struct ctf_stream_files *streams;
    size_t stream_count;
};

/* Reads the metadata and lists the streams. False if they cannot be decoded; close it either way.
 */
bool ctf_trace_open(struct ctf_trace *trace, const char *folder, struct ctf_report *report);
void ctf_trace_close(struct ctf_trace *trace);

/* Checks each trace in or under the folder. Returns the number of whole events. */
uint64_t ctf_check(const char *folder, struct ctf_report *report);

#endif
