/* Hands the records of another format's reader to the FXT writer. */
#include "fxttool/convert/convert.h"

struct converter {
    struct job *job;
    struct fxtwriter *writer;
};

static bool succeeded(const struct converter *converter, enum fxtwriter_status status) {
    return job_writer_ok(converter->job, converter->writer, status);
}

static bool write_record(void *context, const struct fxt_record *record) {
    const struct converter *converter = context;
    return succeeded(converter, fxtwriter_write(converter->writer, record));
}

bool convert_to_fxt(struct scan *scan, fxtwriter_flush_fn *flush, void *context) {
    const struct fxtwriter_config config = {.flush = flush, .context = context};
    struct converter converter = {.job = scan->job};
    bool done = succeeded(&converter, fxtwriter_new(&converter.writer, &config)) &&
                scan_pass(scan, write_record, NULL, &converter) &&
                succeeded(&converter, fxtwriter_flush(converter.writer));
    return fxtwriter_close(converter.writer) == FXTWRITER_OK && done;
}
