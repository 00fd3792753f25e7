#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fxt/recovery/recovery.h"
#include "fxttool/recover/session.h"
#include "input/parse.h"

enum {
    OPTION_CLOSE_SPANS = OPTION_FIRST_OWN,
    OPTION_FORMAT,
    OPTION_REPORT,
    OPTION_TABLE_MEMORY,
    OPTION_TIMELINE_MEMORY
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_CLOSE_SPANS] = {"close-spans", NULL, "end what is still open at the end", 0},
    [OPTION_FORMAT] = {"format", "text|json", "of the report (text)", 0},
    [OPTION_REPORT] = {"report", "PATH",
                       "write the report here (default: whichever of standard output and error the "
                       "trace leaves free)",
                       0},
    [OPTION_TABLE_MEMORY] = {"table-memory", "SIZE", "limit for definitions (256M)", 0},
    [OPTION_TIMELINE_MEMORY] = {"timeline-memory", "SIZE", "limit for --close-spans (2G)", 0},
    {0},
};

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    return job_write(((struct session *)context)->job, bytes, length);
}

static void on_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    struct job *job = context;
    progress_update(&job->progress, pass == 1 ? job->input_name : "second pass", done, total);
}

static struct fxl_outcome read_file(struct session *session) {
    struct job *job = session->job;
    struct fxl_image *image = &session->image;
    if (!fxl_is_image(job->input)) {
        return fxl_recover_input(session->recovery, job->input, on_progress, job);
    }
    if (!fxl_image_open(image, job->input, session->table_memory)) {
        return (struct fxl_outcome){FXTLINT_STOPPED, image->failure.data};
    }
    return fxl_recover_image(session->recovery, image, on_progress, job);
}

static bool is_folder(const struct job *job) {
    struct stat input;
    return strcmp(job->input_path, "-") != 0 && stat(job->input_path, &input) == 0 &&
           S_ISDIR(input.st_mode);
}

static bool is_buffer_folder(const struct job *job) {
    char ledger[4096];
    struct stat info;
    snprintf(ledger, sizeof ledger, "%s/ledger", job->input_path);
    return HAS_LIVE_TRACING && is_folder(job) && (lstat(ledger, &info) == 0 || errno != ENOENT);
}

static bool convert_input(struct job *job) {
    if (!job->input || job_convert_input(job)) {
        return true;
    }
    if (is_folder(job) && !fxl_reader_of_folder(job->input_path)) {
        job_complain(
            job,
            HAS_LIVE_TRACING
                ? "not a buffer folder either: it has no file named ledger"
                : "a buffer folder needs live tracing, which is for Linux and not in this build");
    }
    return false;
}

static struct fxl_outcome read_input(struct session *session) {
#if HAS_LIVE_TRACING
    if (!session->job->input) {
        session->folder.json = session->json;
        return recover_folder(session->job, session->recovery, &session->folder);
    }
#endif
    return read_file(session);
}

static void complain_of_no_record(struct session *session) {
    static const char message[] = "no FXT record was found, so nothing was written";
    struct fxl_guess guess = fxl_recovery_guess(session->recovery);
    if (guess.name) {
        job_complain(session->job, "%s: this is %s%s%s", message, guess.name,
                     *guess.advice ? "; " : "", guess.advice);
    } else {
        job_complain(session->job, "%s", message);
    }
}

static enum exit_status recover(struct session *session) {
    struct job *job = session->job;
    struct fxl_outcome outcome = read_input(session);
    if (outcome.failure) {
        job_complain(job, "%s", outcome.failure);
    }
    if (outcome.status != FXTLINT_OK) {
        return STATUS_TROUBLE;
    }
    if (fxtlint_recovery_record_count(session->recovery) == 0) {
        complain_of_no_record(session);
        return STATUS_TROUBLE;
    }
    bool has_faults = session->folder.has_faults || job->original.errors > 0;
    return change_count(&session->changes) || has_faults ? STATUS_FAULTY : STATUS_CLEAN;
}

static bool take_option(struct session *session, int option) {
    const struct options *options = &session->job->options;
    uint64_t size = 0;
    switch (option) {
    case OPTION_CLOSE_SPANS:
        return fxtlint_recovery_set(session->recovery, FXTLINT_RECOVERY_CLOSE_SPANS, 1) ==
               FXTLINT_OK;
    case OPTION_FORMAT:
        return options_wants_json(options, &session->json);
    case OPTION_REPORT:
        session->report_path = options->value;
        return true;
    default:
        if (!options_size(options, &size)) {
            return false;
        }
        session->table_memory = option == OPTION_TABLE_MEMORY ? size : session->table_memory;
        return fxtlint_recovery_set(session->recovery,
                                    option == OPTION_TABLE_MEMORY
                                        ? FXTLINT_RECOVERY_TABLE_MEMORY
                                        : FXTLINT_RECOVERY_TIMELINE_MEMORY,
                                    size) == FXTLINT_OK;
    }
}

static enum exit_status run_session(struct session *session) {
    struct job *job = session->job;
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE || !take_option(session, option)) {
            return job->status;
        }
    }
    /* Replacing the input would destroy the only copy of the bytes that are dropped. */
    if (names_input(job, job->output_path ? job->output_path : "-")) {
        usage_error(job->program, "the output would replace the input; give it another name");
        return STATUS_TROUBLE;
    }
    job->may_read_twice = true;
    job->takes_bytes = true; /* records are searched for in anything, an archive too */
    if (is_buffer_folder(job) ? !job_open_output(job) : !job_open(job)) {
        return STATUS_TROUBLE;
    }
    if (!job_can_write_trace(job) || !convert_input(job) || !report_open(session)) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    report_start(session);
    enum exit_status status = recover(session);
    fflush(session->report.stream);
    status = output_ok(&session->report) ? status : STATUS_TROUBLE;
    status = job_close(job, status, status != STATUS_TROUBLE);
    /* Checked again, since two paths to a new file can be recognised as one only once it exists. */
    if (!report_has_own_place(session)) {
        output_discard(&session->report);
        return STATUS_TROUBLE;
    }
    report_end(session, status);
    return output_commit(&session->report) ? status : STATUS_TROUBLE;
}

static enum exit_status run(struct job *job) {
    struct session session = {.job = job};
    session.recovery = fxtlint_recovery_new(on_output, report_change, &session);
    if (!session.recovery) {
        complain(job->program, "out of memory");
        return STATUS_TROUBLE;
    }
    enum exit_status status = run_session(&session);
    fxl_image_close(&session.image);
    fxtlint_recovery_free(session.recovery);
    free(session.folder.text);
    return status;
}

const struct command recover_command = {
    "recover", "Make a valid trace of all that a cut or damaged one still holds", specs, run};
