/* Opens a job's input. A trace of another format is converted to a temporary file, which then takes
 * its place: so every command sees exactly what it would see of `fxttool convert`'s output. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "fxttool/convert/convert.h"
#include "input/temporary.h"

struct copy {
    struct job *job;
    int file;
    uint64_t size;
};

static bool cannot_copy(struct job *job, int error) {
    job_complain(job, "cannot convert it to a temporary file in TMPDIR: %s", strerror(error));
    return false;
}

static bool append(void *context, const uint8_t *bytes, size_t length) {
    struct copy *copy = context;
    int error = fxl_append_to_temporary(copy->file, copy->size, bytes, length);
    copy->size += length;
    return error == 0 || cannot_copy(copy->job, error);
}

static bool fill(struct copy *copy, const struct fxl_reader *reader) {
    struct job *job = copy->job;
    struct scan scan = {.job = job, .reader = reader};
    if (!convert_to_fxt(&scan, append, copy)) {
        return false;
    }
    if (scan.first.past_limit) {
        job_complain(job, "fxttool convert saves what precedes the limit");
        return false;
    }
    fxl_reading_tell_losses(&scan.first);
    struct fxl_input *input =
        lseek(copy->file, 0, SEEK_SET) == 0 ? fxl_input_adopt(copy->file, true) : NULL;
    if (!input) {
        return cannot_copy(job, errno);
    }
    fxl_input_close(job->input);
    job->input = input;
    job->original = (struct original){reader, scan.first.count, scan.first.errors};
    return true;
}

bool job_spares_folder(struct job *job, const struct fxl_reader *reader) {
    if (!reader->is_trace_folder || !job->output_path || strcmp(job->output_path, "-") == 0) {
        return true;
    }
    const char *slash = strrchr(job->output_path, '/');
    char folder[4096];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - job->output_path) + 1 : 0,
             job->output_path);
    if (reader->is_trace_folder(folder)) {
        job_complain(job, "readers would take the output for a stream; write it outside the "
                          "folder that has the metadata");
        return false;
    }
    return true;
}

bool job_convert_input(struct job *job) {
    const struct fxl_reader *reader = fxl_reader_of(job->input_path, job->input);
    if (!reader || reader == &fxl_fxt_reader || !reader->give_records) {
        return true;
    }
    if (!job_spares_folder(job, reader)) {
        return false;
    }
    fxl_input_read_once(job->input);
    struct copy copy = {job, fxl_temporary_file(), 0};
    if (copy.file < 0) {
        return cannot_copy(job, errno);
    }
    bool done = fill(&copy, reader);
    if (!done) {
        close(copy.file);
    }
    return done;
}

bool job_is_a_trace(struct job *job) {
    const struct fxl_reader *reader = fxl_reader_of(job->input_path, job->input);
    const char *refusal = reader == &fxl_buffer_reader
                              ? "this is a buffer image; make FXT of it with: fxttool recover"
                          : reader == &fxl_fifo_reader
                              ? "this is a transcript of FIFO packets, which has no records"
                              : fxl_archive_refusal(job->input);
    if (refusal) {
        job_complain(job, "%s", refusal);
    }
    return !refusal;
}

bool job_open_input(struct job *job) {
    job->original = (struct original){0};
    job->input = fxl_input_open(job->input_path, job->may_read_twice);
    if (!job->input) {
        job_complain(job, "%s", strerror(errno));
    } else if (!job->takes_bytes && !(job_is_a_trace(job) && job_convert_input(job))) {
        fxl_input_close(job->input);
        job->input = NULL;
    }
    return job->input != NULL;
}
