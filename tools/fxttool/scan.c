#include "fxttool/scan.h"

enum {
    LISTED_PER_RULE = 10,
    CONVERTED_PER_RULE = 5 /* a conversion may note each in its output */
};

static bool take_error(void *context, const struct fxtlint_finding *finding) {
    struct scan *scan = context;
    return scan->passes > 1 || job_list_error(scan->job, finding);
}

static bool take_record(void *context, const struct fxt_record *record) {
    struct scan *scan = context;
    bool go_on = scan->on_record(scan->context, record);
    scan->position++;
    return go_on;
}

static bool take_rest(void *context, const uint8_t *bytes, size_t length) {
    struct scan *scan = context;
    return !scan->on_rest || scan->on_rest(scan->context, bytes, length);
}

static void show_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    (void)pass;
    struct scan *scan = context;
    char label[256];
    snprintf(label, sizeof label, "pass %u  %s", scan->passes, scan->job->input_name);
    progress_update(&scan->job->progress, scan->passes > 1 ? label : scan->job->input_name, done,
                    total);
}

static void show_message(void *context, const char *message) {
    job_complain(((struct scan *)context)->job, "%s", message);
}

bool scan_pass(struct scan *scan, fxtlint_record_fn *on_record, fxtlint_bytes_fn *on_rest,
               void *context) {
    struct job *job = scan->job;
    if (scan->passes++ > 0 && !scan->is_at_start && !fxl_input_rewind(job->input)) {
        job_complain(job, "%s", fxl_input_problem(job->input));
        return false;
    }
    scan->is_at_start = false;
    scan->position = 0;
    scan->on_record = on_record;
    scan->on_rest = on_rest;
    scan->context = context;
    const struct fxl_reader *reader = scan->reader ? scan->reader : &fxl_fxt_reader;
    struct fxl_reading reading = {.path = job->input_path,
                                  .input = job->input,
                                  .max_per_rule = reader == &fxl_fxt_reader ? LISTED_PER_RULE
                                                                            : CONVERTED_PER_RULE,
                                  .on_record = take_record,
                                  .on_rest = take_rest,
                                  .on_error = take_error,
                                  .on_message = show_message,
                                  .on_progress = show_progress,
                                  .context = scan};
    if (!reader->give_records(&reading)) {
        return false;
    }
    if (scan->passes == 1) {
        scan->first = reading;
        scan->first.errors += job->original.errors;
    } else if (reading.count != scan->first.count) {
        job_complain(job, "the file changed while it was read");
        return false;
    }
    return true;
}
