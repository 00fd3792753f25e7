#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/escape.h"
#include "core/input_parse.h"
#include "fxttool/command.h"
#include "fxttool/record/folder.h"
#include "provider/recover.h"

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
    [OPTION_FORMAT] = {"format", "FORMAT", "of the report: text (the default) or json", 0},
    [OPTION_REPORT] = {"report", "PATH",
                       "write the report here (default: whichever of standard output and error the "
                       "trace leaves free)",
                       0},
    [OPTION_TABLE_MEMORY] = {"table-memory", "SIZE", "limit for strings and threads (256M)", 0},
    [OPTION_TIMELINE_MEMORY] = {"timeline-memory", "SIZE", "limit for --close-spans (2G)", 0},
    {0},
};

struct session {
    struct job *job;
    struct fxtlint_recovery *recovery;
    bool json;
    uint64_t table_memory;
    const char *report_path;
    struct output report;
    uint64_t changes[FXTLINT_ADDED + 1];
    uint64_t dropped_bytes;
    struct fxl_image image; /* all zeros unless the input is one */
    struct folder_report folder;
};

static uint64_t change_count(const struct session *session) {
    return session->changes[FXTLINT_DROPPED] + session->changes[FXTLINT_REPAIRED] +
           session->changes[FXTLINT_ADDED];
}

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    return job_write(((struct session *)context)->job, bytes, length);
}

static void start_line(struct session *session) {
    const char *name = session->job->input_name;
    progress_clear(&session->job->progress);
    write_terminal_text(session->report.stream, name, strlen(name));
}

static bool on_change(void *context, const struct fxtlint_change *change) {
    static const char *const kinds[] = {"dropped", "repaired", "added"};
    struct session *session = context;
    FILE *stream = session->report.stream;
    if (session->json) {
        fprintf(stream,
                "%s\n  {\"kind\": \"%s\", \"cause\": \"%s\", \"offset\": %" PRIu64
                ", \"length\": %" PRIu64 ", \"message\": ",
                change_count(session) ? "," : "", kinds[change->kind], change->cause->id,
                change->offset, change->length);
        write_json_string(stream, change->message, strlen(change->message));
        fputc('}', stream);
    } else {
        start_line(session);
        if (change->length) {
            fprintf(stream, ": bytes %" PRIu64 "-%" PRIu64, change->offset,
                    change->offset + change->length - 1);
        } else {
            fprintf(stream, ": byte %" PRIu64, change->offset);
        }
        fprintf(stream, ": %s[%s]: ", kinds[change->kind], change->cause->id);
        write_terminal_text(stream, change->message, strlen(change->message));
        fputc('\n', stream);
    }
    session->changes[change->kind]++;
    session->dropped_bytes += change->kind == FXTLINT_DROPPED ? change->length : 0;
    return output_ok(&session->report);
}

static void start_report(struct session *session) {
    const char *path = session->job->input_path;
    if (session->json) {
        fputs("{\"version\": 1, \"path\": ", session->report.stream);
        write_json_string(session->report.stream, path, strlen(path));
        fputs(", \"changes\": [", session->report.stream);
    }
}

static void end_report(struct session *session, enum exit_status status) {
    FILE *stream = session->report.stream;
    uint64_t records = fxtlint_recovery_record_count(session->recovery);
    records -= records < session->image.added_records ? records : session->image.added_records;
    if (session->folder.text) {
        fprintf(stream, "%s%s", session->json ? "],\n \"providers\": [" : "", session->folder.text);
    }
    if (session->json) {
        fprintf(stream,
                "],\n \"status\": %d, \"records\": %" PRIu64 ", \"dropped_bytes\": %" PRIu64
                ", \"repairs\": %" PRIu64 ", \"additions\": %" PRIu64 "}\n",
                status, records, session->dropped_bytes, session->changes[FXTLINT_REPAIRED],
                session->changes[FXTLINT_ADDED]);
    } else if (status == STATUS_CLEAN) {
        start_line(session);
        fprintf(stream, ": nothing %s; records: %" PRIu64 "\n",
                session->image.head.usable ? "is lost" : "to change", records);
    } else if (status == STATUS_FAULTY) {
        start_line(session);
        fprintf(stream,
                ": recovered; records: %" PRIu64 ", bytes dropped: %" PRIu64 ", repairs: %" PRIu64
                ", additions: %" PRIu64 "\n",
                records, session->dropped_bytes, session->changes[FXTLINT_REPAIRED],
                session->changes[FXTLINT_ADDED]);
    }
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
    return HAS_LIVE_TRACING && strcmp(job->input_path, "-") != 0 &&
           stat(job->input_path, &input) == 0 && S_ISDIR(input.st_mode);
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
        job_complain(job, "no FXT record was found, so nothing was written");
        return STATUS_TROUBLE;
    }
    return change_count(session) || session->folder.has_faults ? STATUS_FAULTY : STATUS_CLEAN;
}

/* "-" stands for the descriptor. */
static bool find_file(const char *path, int fd, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(fd, file) : stat(path, file)) == 0 &&
           !S_ISCHR(file->st_mode) && !S_ISSOCK(file->st_mode);
}

static bool same_file(const char *a, int a_fd, const char *b, int b_fd) {
    struct stat one;
    struct stat other;
    return find_file(a, a_fd, &one) && find_file(b, b_fd, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool is_input(const struct job *job, const char *path) {
    return same_file(job->input_path, STDIN_FILENO, path, STDOUT_FILENO);
}

static bool is_output(const struct job *job, const char *path) {
    const char *output = job->output_path ? job->output_path : "-";
    return strcmp(output, path) == 0 || same_file(output, STDOUT_FILENO, path, STDOUT_FILENO);
}

static bool report_has_own_place(const struct session *session) {
    const struct job *job = session->job;
    const char *path = session->report_path;
    if (path && (is_input(job, path) || is_output(job, path))) {
        usage_error(job->program, "the report needs a place of its own, not '%s'", path);
        return false;
    }
    return true;
}

static bool open_report(struct session *session) {
    const struct job *job = session->job;
    const char *path = session->report_path;
    if (!report_has_own_place(session)) {
        return false;
    }
    if (!path && is_output(job, "-")) {
        output_open_stderr(&session->report, job->program);
        return true;
    }
    return output_open(&session->report, job->program, path);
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
    /* The bytes that are dropped would be gone for good. */
    if (is_input(job, job->output_path ? job->output_path : "-")) {
        usage_error(job->program, "the output would replace the input; give it another name");
        return STATUS_TROUBLE;
    }
    job->may_read_twice = true;
    if (is_folder(job) ? !output_open_compressing(&job->output, job->program, job->output_path)
                       : !job_open(job)) {
        return STATUS_TROUBLE;
    }
    if (!job_can_write_trace(job) || !open_report(session)) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    start_report(session);
    enum exit_status status = recover(session);
    fflush(session->report.stream);
    status = output_ok(&session->report) ? status : STATUS_TROUBLE;
    status = job_close(job, status, status != STATUS_TROUBLE);
    /* Two names for a new file show as one only now that it exists. */
    if (!report_has_own_place(session)) {
        output_discard(&session->report);
        return STATUS_TROUBLE;
    }
    end_report(session, status);
    return output_commit(&session->report) ? status : STATUS_TROUBLE;
}

static enum exit_status run(struct job *job) {
    struct session session = {.job = job};
    session.recovery = fxtlint_recovery_new(on_output, on_change, &session);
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
